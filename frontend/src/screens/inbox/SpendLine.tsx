import { Link } from "wouter";
import { useLive } from "../../api/queries";
import { count } from "../../lib/words";
import { Meter } from "../../run/Meter";
import { formatUSD, spentOf } from "../../run/usage";
import { Problem } from "../../ui/states";

/** Today's spend, once there has been a run. */
export function SpendLine() {
  const { data, error } = useLive("spend.report", { days: 1 });
  if (!data) return error && <Problem message={error.message} />;
  const today = data.days.at(-1);
  if (!today || (today.runs === 0 && today.reserved_usd === 0)) return null;
  return (
    <Link className="spend-line inline" href="/runs/?view=spend">
      <span className="fixed">
        <span className="faint">Today</span> {spentOf(today)}{" "}
        <span className="faint">of {formatUSD(today.limit_usd)}</span>
      </span>
      <Meter used={today.usd} reserved={today.reserved_usd} limit={today.limit_usd} />
      <span className="meta">{count(today.runs, "run")}</span>
    </Link>
  );
}
