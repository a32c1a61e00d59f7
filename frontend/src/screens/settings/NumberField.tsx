import { type ComponentProps, useState } from "react";

type Props = Pick<ComponentProps<"input">, "min" | "max" | "step"> & {
  label: string;
  value: number;
  set: (value: number) => void;
};

export function NumberField({ label, value, set, ...props }: Props) {
  // Half a number, or none, shows while it is typed and never passes for a limit of 0.
  const [typed, setTyped] = useState<string>();
  return (
    <input
      required
      className="field number"
      type="number"
      min={0}
      aria-label={label}
      value={typed ?? value}
      onChange={({ target }) => {
        setTyped(target.value);
        if (target.value !== "") set(target.valueAsNumber);
      }}
      onBlur={() => setTyped(undefined)}
      {...props}
    />
  );
}

/** A line of a list of settings. */
export function NumberSetting({ about, unit, ...field }: Props & { about?: string; unit: string }) {
  return (
    <li className="inline">
      <div className="grow">
        <p className="strong">{field.label}</p>
        {about && <p className="faint">{about}</p>}
      </div>
      <NumberField {...field} />
      <span className="meta unit">{unit}</span>
    </li>
  );
}
