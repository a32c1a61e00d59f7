import { ChevronDown, ChevronRight } from "lucide-react";
import { Link } from "wouter";
import type { Entity, Status } from "../../api/types.gen";
import { StatusIcon } from "../../entity/icons";
import { labelOf } from "../../entity/kinds";
import { oldestFirst } from "../../entity/Related";
import { Section } from "../../entity/Section";
import { setParams, urlWith, useParam } from "../../lib/url";
import { RunRecord } from "../../run/Inspector";
import { costOf } from "../../run/usage";
import { Age } from "../../ui/Age";
import { Markdown } from "../../ui/Markdown";

/** A task's runs, of which the URL unfolds one to its log, prompt and diff. */
export function Runs({ runs }: { runs: Entity[] }) {
  const unfolded = useParam("run");
  if (runs.length === 0) return null;
  return (
    <Section title="Runs">
      {oldestFirst(runs).map((run) => (
        <Run key={run.id} run={run} unfolded={run.id === unfolded} />
      ))}
    </Section>
  );
}

function Run({ run, unfolded }: { run: Entity; unfolded: boolean }) {
  const job = run.run;
  const Chevron = unfolded ? ChevronDown : ChevronRight;
  return (
    <div className="stack">
      <button
        type="button"
        className="candidate inline run-summary"
        aria-expanded={unfolded}
        onClick={() => setParams({ run: unfolded ? "" : run.id }, { replace: true })}
      >
        <Chevron aria-hidden />
        <StatusIcon status={run.status} />
        <span className="strong fixed">{labelOf(job?.errand ?? "coding")}</span>
        <span className="faint clip grow" dir="auto" title={job?.result}>
          {job?.result ?? labelOf(run.status)}
        </span>
        {job?.ended_at && job.started_at && <span className="meta">{costOf(job.usage)}</span>}
        <Age at={run.created_at} />
      </button>
      {unfolded && (
        <div className="stack run-unfolded">
          {job?.started_at && <RunRecord run={run} />}
          <Link className="link" href={`~${urlWith({ open: run.id })}`}>
            Open the run{run.assignee && ` of ${run.assignee}`}
          </Link>
        </div>
      )}
    </div>
  );
}

const verdicts: Record<string, Status> = { passed: "completed", failed: "failed" };

export function Receipts({ title, receipts }: { title: string; receipts: Entity[] }) {
  if (receipts.length === 0) return null;
  return (
    <Section title={title}>
      <ul className="boxes">
        {oldestFirst(receipts).map(({ id, title, body, receipt, created_at }) => {
          const status = verdicts[receipt?.verification ?? ""];
          return (
            <li key={id} className="stack">
              <p className="inline">
                {status && <StatusIcon status={status} />}
                <span className="strong clip grow">{title}</span>
                <Age at={created_at} />
              </p>
              {body && <Markdown text={body} />}
            </li>
          );
        })}
      </ul>
    </Section>
  );
}
