import { GitPullRequest } from "lucide-react";
import { capitalize } from "../../lib/words";
import { ExternalLink } from "../../ui/ExternalLink";
import { type Standing, stepName } from "./stages";

export function StepTag({ task, run }: Standing) {
  return (
    <span className="tag step-tag" data-step={task.flow?.step}>
      {stepName(task)}
      {run?.status === "queued" && !run.run?.afterwards && ", queued"}
    </span>
  );
}

export function PullLink({ task: { flow }, github = "" }: Standing) {
  if (!flow?.pull_url) return null;
  return (
    <span className="inline meta pull">
      <GitPullRequest aria-hidden />
      <ExternalLink to={flow.pull_url}>
        {github.split("/").at(-1)}#{flow.pull}
      </ExternalLink>
    </span>
  );
}

const doings: Record<string, string> = {
  triage: "triaging",
  review: "reviewing",
  distil: "drawing lessons from",
};

/** A task's problem, what it waits for, or who is at work on it. */
export function newsOf({ problem, waiting, run }: Standing) {
  if (problem) return `A step failed, and is tried again: ${problem}`;
  if (waiting) return capitalize(waiting);
  if (run?.status !== "running") return "";
  return `An agent is ${doings[run.run?.errand ?? ""] ?? "working on"} it.`;
}
