import "./entity.css";
import type { Entity } from "../api/types.gen";

export function ProgressBar({ progress }: { progress: Entity["progress"] }) {
  const total = progress ? progress.total - progress.cancelled : 0;
  if (!progress || total === 0) return null;
  const width = (part: number) => ({ width: `${(100 * part) / total}%` });
  const label = `${progress.done} of ${total} done, ${progress.active} active, ${progress.stuck} stuck`;
  return (
    <span className="inline meta" role="img" aria-label={label} title={label}>
      {progress.done}/{total}
      <span className="progress">
        <span className="good" style={width(progress.done)} />
        <span className="warn" style={width(progress.active)} />
        <span className="bad" style={width(progress.stuck)} />
      </span>
    </span>
  );
}
