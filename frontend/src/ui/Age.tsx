import { formatAge, formatExact, useNow } from "../lib/time";

export function Age({ at }: { at: string }) {
  const now = useNow();
  const date = new Date(at);
  return (
    <time className="meta" dateTime={at} title={formatExact(date)}>
      {formatAge(date, now)}
    </time>
  );
}
