import "./run.css";
import { Pause, Play, RotateCw, Undo2, X } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useLive } from "../api/queries";
import type { Entity } from "../api/types.gen";
import { useSubmit } from "../api/useSubmit";
import { StatusIcon } from "../entity/icons";
import { isClosed, labelOf, titleOf } from "../entity/kinds";
import { Property } from "../entity/Properties";
import { urlWith } from "../lib/url";
import { capitalize } from "../lib/words";
import { WhyButton } from "../policy/Why";
import { Age } from "../ui/Age";
import { Button } from "../ui/Button";
import { Pending, Problem } from "../ui/states";
import { Tabs } from "../ui/Tabs";
import { type Control, control } from "./actions";
import { Checkpoints } from "./Checkpoints";
import { Elapsed } from "./Elapsed";
import { Diff, Prompt } from "./Inspection";
import { Log } from "./Log";
import { useRun } from "./queries";
import { askToRollBack, mayRollBack } from "./RollbackDialog";
import { isLive, type Job, type RunView, runtimeName, triggerNames } from "./runs";
import { costOf, formatTokens, formatUSD, tokensOf } from "./usage";

/** One run: how it stands, what can be done to it, and what it was told, printed and changed. */
export function Inspector({ run: { id, parent_id = "" } }: { run: Entity }) {
  const { data: view, error } = useRun(id);
  const latest = useLive("run.get", { id: parent_id });
  if (!view?.run.run || !latest.data) return <Pending error={error ?? latest.error} />;
  const later = latest.data.run.id === id ? undefined : latest.data.run;
  const { run, task, waiting } = view;
  const job = view.run.run;
  const news = waiting ?? job.result;
  return (
    <div className="details inspector">
      <div className="title">
        <h2 dir="auto">{titleOf(task)}</h2>
      </div>
      <div className="inline wrap">
        <StatusIcon status={run.status} />
        <span className="strong">{labelOf(run.status)}</span>
        <span className="meta grow">
          {job.started_at ? <Elapsed from={job.started_at} to={job.ended_at} /> : <Age at={run.created_at} />}
        </span>
        <Controls view={view} later={later} />
      </div>
      {news && (
        <p className="card run-news" dir="auto">
          {capitalize(news)}
        </p>
      )}
      {later && (
        <p className="inline">
          <StatusIcon status={later.status} />
          <Link className="link" href={`~${urlWith({ open: later.id })}`}>
            Open the task's latest run
          </Link>
        </p>
      )}
      <JobFacts run={run} job={job} />
      {job.started_at && <RunRecord run={run} />}
      <div className="inline">
        <span className="faint grow">The policies decide its tier, and whether it may start.</span>
        <WhyButton id={task.id} />
      </div>
    </div>
  );
}

function Controls({ view: { run, task }, later }: { view: RunView; later?: Entity }) {
  const { submit, busy, error } = useSubmit();
  const doing = (action: Control) => ({
    disabled: busy,
    onClick: () => submit(() => control(run.id, action)),
  });
  const mayRetry = ["failed", "cancelled", "rolled_back"].includes(run.status) && !isClosed(task.status);
  return (
    <>
      {task.paused && (
        <Button icon={Play} {...doing("resume")}>
          Resume
        </Button>
      )}
      {!task.paused && isLive(run) && (
        <Button icon={Pause} title="Stop it and hold its task, keeping its files" {...doing("pause")}>
          Pause
        </Button>
      )}
      {isLive(run) && (
        <Button icon={X} title="Stop it and take its task out of Next Up" {...doing("cancel")}>
          Cancel
        </Button>
      )}
      {mayRetry && !later && (
        <Button icon={RotateCw} {...doing("retry")}>
          Retry
        </Button>
      )}
      {mayRollBack(run) && !later?.run?.started_at && (
        <Button icon={Undo2} onClick={() => askToRollBack(run)}>
          Roll back…
        </Button>
      )}
      {error && <Problem message={error} />}
    </>
  );
}

function JobFacts({ run, job }: { run: Entity; job: Job }) {
  const { usage, max_cost_usd, max_tokens } = job;
  const priced = usage.cost_usd !== undefined;
  return (
    <dl className="properties editable">
      {job.started_at && (
        <>
          <Property name="Cost">
            {costOf(usage)}
            {priced && max_cost_usd && <span className="faint"> of {formatUSD(max_cost_usd)}</span>}
          </Property>
          <Property name="Tokens">
            <span
              title={`${usage.input_tokens} in, ${usage.output_tokens} out, and ${usage.cached_tokens} cached, which are not counted`}
            >
              {tokensOf(usage).toLocaleString()}
            </span>
            {max_tokens && <span className="faint"> of {formatTokens(max_tokens)}</span>}
          </Property>
        </>
      )}
      {job.runtime && <Property name="Runtime">{runtimeName(job.runtime)}</Property>}
      {(job.model || job.tier) && <Property name="Model">{job.model || job.tier}</Property>}
      {run.assignee && <Property name="Agent">{run.assignee}</Property>}
      <Property name="Asked by">{triggerNames[job.trigger]}</Property>
      {job.follows && (
        <Property name="Follows">
          <Link className="link" href={`~${urlWith({ open: job.follows })}`}>
            {job.attempt > 1 ? `Try ${job.attempt - 1}` : "An earlier run"}
          </Link>
        </Property>
      )}
      {job.branch && (
        <Property wide name="Branch">
          <code>{job.branch}</code>
        </Property>
      )}
      {job.dir && (
        <Property wide name="Folder">
          <p className="clip" title={job.dir}>
            <code>{job.dir}</code>
          </p>
        </Property>
      )}
    </dl>
  );
}

const parts = ["log", "prompt", "diff", "checkpoints"].map((value) => ({ value, label: labelOf(value) }));

export function RunRecord({ run }: { run: Entity }) {
  const [part, setPart] = useState("log");
  return (
    <div className="stack">
      <Tabs label="Part of the run" value={part} choices={parts} onChange={setPart} />
      {part === "log" && <Log id={run.id} />}
      {part === "prompt" && <Prompt run={run} />}
      {part === "diff" && <Diff run={run} />}
      {part === "checkpoints" && <Checkpoints run={run} />}
    </div>
  );
}
