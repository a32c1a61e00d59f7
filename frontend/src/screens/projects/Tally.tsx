/** How many of some things are done, as a figure and a bar. */
export function Tally({ done, total, noun }: { done: number; total: number; noun: string }) {
  if (total === 0) return <span className="meta">No {noun}</span>;
  const label = `${done} of ${total} ${noun} done`;
  return (
    <span className="inline meta" role="img" aria-label={label} title={label}>
      {done}/{total}
      <span className="progress">
        <span className="good" style={{ width: `${(100 * done) / total}%` }} />
      </span>
    </span>
  );
}
