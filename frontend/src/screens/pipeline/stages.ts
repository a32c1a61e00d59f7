import type { Output } from "../../api/client";
import type { Entity } from "../../api/types.gen";
import { isClosed, labelOf } from "../../entity/kinds";

export type Ticket = Output<"pipeline.list">["items"][number];
export type Standing = Omit<Ticket, "parts">;

export const stages = ["intake", "triage", "dispatch", "coding", "review", "ready", "closed"] as const;
export type Stage = (typeof stages)[number];

/** A ticket that was split is as far along as its slowest part. */
export function stageOf({ task, run, parts = [] }: Ticket): Stage {
  const queued = run?.status === "queued";
  if (isClosed(task.status)) return "closed";
  switch (task.flow?.step) {
    case "triage":
      return queued ? "intake" : "triage";
    case "questions":
      return "triage";
    case "split":
      return stages.find((stage) => stage !== "closed" && parts.map(stageOf).includes(stage)) ?? "ready";
    case "coding":
      return queued ? "dispatch" : "coding";
    case "checks":
    case "review":
      return "review";
    case "halted":
      return task.flow.pull ? "review" : task.flow.base ? "coding" : "triage";
    case "ready":
      return "ready";
    case "over":
      return "closed";
    default:
      return "intake";
  }
}

/** A task's step in a word, which says how it ended once it has. */
export const stepName = ({ status, flow }: Entity) => labelOf(isClosed(status) || !flow ? status : flow.step);

/** Who speaks for a split ticket: whichever is in trouble, or else its slowest part. */
export function leadOf(ticket: Ticket): Standing {
  const open = ticket.parts?.filter(({ task }) => !isClosed(task.status)) ?? [];
  return (
    [ticket, ...open].find(({ problem }) => problem) ??
    [ticket, ...open].find(({ task }) => task.waits?.some(({ stuck }) => stuck)) ??
    open.find((part) => stageOf(part) === stageOf(ticket)) ??
    ticket
  );
}
