import "./run.css";

type Props = { used: number; reserved?: number; limit: number };

/** Use against a limit. It only illustrates figures that stand beside it. */
export function Meter({ used, reserved = 0, limit }: Props) {
  const share = (amount: number) => `${limit > 0 ? Math.min(100, (100 * amount) / limit) : 0}%`;
  return (
    <span className="meter" data-full={used >= limit} aria-hidden>
      <span style={{ width: share(used) }} />
      <span className="reserved" style={{ width: share(reserved) }} />
    </span>
  );
}
