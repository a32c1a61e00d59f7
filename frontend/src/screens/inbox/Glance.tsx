import { Link } from "wouter";
import { useLive } from "../../api/queries";
import { Meter } from "../../run/Meter";
import { formatUSD, spentOf } from "../../run/usage";

type Props = { waiting: string; running: number };

/** What needs the owner, what is running and what today has cost. */
export function Glance({ waiting, running }: Props) {
  const { data, error } = useLive("spend.report", { days: 1 });
  const today = data?.days.at(-1);
  return (
    <div className="glance">
      <Link href="/inbox/">
        <span className="meta">Inbox</span>{" "}
        <span className="clip">
          <b>{waiting}</b> <span className="faint">{waiting === "1" ? "needs" : "need"} you</span>
        </span>
      </Link>
      <Link href="/runs/">
        <span className="meta">Now</span>{" "}
        <span className="clip">
          <b>{running}</b> <span className="faint">running</span>
        </span>
      </Link>
      <Link href="/runs/?view=spend" title="In all workspaces">
        <span className="inline meta">
          Today {today && <Meter used={today.usd} reserved={today.reserved_usd} limit={today.limit_usd} />}
        </span>{" "}
        {today ? (
          <span className="clip">
            <b>{spentOf(today)}</b> <span className="faint">of {formatUSD(today.limit_usd)}</span>
          </span>
        ) : (
          <span className="clip faint">{error?.message}</span>
        )}
      </Link>
    </div>
  );
}
