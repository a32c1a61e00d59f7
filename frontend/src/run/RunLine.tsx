import "./run.css";
import type { ReactNode } from "react";
import { EntityName } from "../entity/EntityLink";
import { StatusIcon } from "../entity/icons";
import { labelOf } from "../entity/kinds";
import { capitalize } from "../lib/words";
import { Age } from "../ui/Age";
import { Elapsed } from "./Elapsed";
import { type RunView, runtimeName } from "./runs";
import { costOf, formatTokens, tokensOf } from "./usage";

export const runLineHeight = 58;

/** What a run is doing, why it waits or how it ended. */
export function newsOf({ run, waiting, last_line }: RunView) {
  if (run.status === "running") return last_line || "Starting…";
  const more = waiting ?? run.run?.result;
  return more ? `${labelOf(run.status)}: ${more}` : labelOf(run.status);
}

/** A run in a list, under its task's name. */
export function RunLine({ view, children }: { view: RunView; children?: ReactNode }) {
  const { run, task } = view;
  const job = run.run;
  return (
    <>
      <span className="row-icon">
        <StatusIcon status={run.status} />
      </span>
      <div className="row-lines">
        <div className="inline strong">
          <EntityName entity={task} />
          {job && job.attempt > 1 && <span className="tag">Try {job.attempt}</span>}
          <span className="inline fixed trailing">
            {job?.runtime && <span className="meta if-roomy">{runtimeName(job.runtime)}</span>}
            {run.status === "running" && job?.started_at ? (
              <span className="meta">
                <Elapsed from={job.started_at} />
              </span>
            ) : (
              <Age at={job?.ended_at ?? run.created_at} />
            )}
          </span>
        </div>
        <div className="inline">
          <span className="meta clip" dir="auto">
            {capitalize(newsOf(view))}
          </span>
          {job?.started_at && (
            <span className="meta trailing">
              <span className="if-roomy">{formatTokens(tokensOf(job.usage))} · </span>
              {costOf(job.usage)}
            </span>
          )}
        </div>
      </div>
      {children}
    </>
  );
}
