import { endOfDay, formatDay, useNow } from "../../lib/time";
import { count } from "../../lib/words";
import type { Account } from "../../run/runs";
import { formatTokens, formatUSD, spentOf } from "../../run/usage";

/** A bar for each day under the line of the daily limit. A ring marks a day with unpriced runs. */
export function DayChart({ days, limit }: { days: Account[]; limit: number }) {
  const now = useNow();
  const top = Math.max(limit, ...days.map(({ usd }) => usd)) || 1;
  const height = (usd: number) => `${(100 * usd) / top}%`;
  const dateOf = ({ name }: Account) => formatDay(endOfDay(name), now);
  const sum = (field: "usd" | "unpriced_runs") => days.reduce((total, day) => total + day[field], 0);
  const total = { usd: sum("usd"), unpriced_runs: sum("unpriced_runs") };
  return (
    <div className="card stack">
      <div className="chart">
        <p className="chart-limit meta" style={{ bottom: height(limit) }}>
          Limit {formatUSD(limit)}
        </p>
        <ol className="chart-days" aria-label="Spend by day">
          {days.map((day) => {
            const words = `${dateOf(day)}: ${spentOf(day)}, ${count(day.runs, "run")}, ${formatTokens(day.tokens)}`;
            return (
              <li key={day.name} title={words}>
                <span className="unseen">{words}</span>
                {day.unpriced_runs > 0 && <span className="chart-unpriced" />}
                {day.usd > 0 && <span className="chart-bar" style={{ height: height(day.usd) }} />}
              </li>
            );
          })}
        </ol>
      </div>
      <p className="chart-axis meta inline">
        <span>{days[0] && dateOf(days[0])}</span>
        <span className="inline">
          {total.unpriced_runs > 0 && <span className="chart-unpriced" />}
          {spentOf(total)} in {count(days.length, "day")}
        </span>
        <span>Today</span>
      </p>
    </div>
  );
}
