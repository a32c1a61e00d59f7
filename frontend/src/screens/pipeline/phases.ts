import type { Entity } from "../../api/types.gen";
import { isClosed, labelOf } from "../../entity/kinds";
import { count } from "../../lib/words";
import { isLive } from "../../run/runs";
import type { Ticket } from "./stages";

export type Phase = {
  name: string;
  state: "ahead" | "active" | "passed" | "failed" | "skipped";
  detail?: string;
};
type Outcome = Omit<Phase, "name">;

export const changeRequest = "change-request";

/** As the hub has it, an agent cannot ask for changes. */
export const asksForChanges = ({ type, kind, author_kind }: Entity) =>
  type === "comment" && kind === changeRequest && (author_kind === "owner" || author_kind === "other");

export const receiptsOf = (attached: Entity[], kind: "checks" | "review") =>
  attached.filter((entity) => entity.type === "receipt" && entity.kind === kind);

/** A task's timeline, from what is attached to it and to the ticket it is a part of, newest first. */
export function phasesOf({ task, parts }: Ticket, attached: Entity[], onTicket: Entity[] = []): Phase[] {
  const prompt = { name: "Prompt", ...promptOf(task, attached) };
  if (parts) {
    const merged = parts.filter(({ task }) => task.status === "done").length;
    const state = parts.every(({ task }) => isClosed(task.status)) ? "passed" : "active";
    return [
      prompt,
      { name: "Parts", state, detail: `${merged} of ${parts.length} merged` },
      { name: "Merge", ...mergeOf(task) },
    ];
  }
  return [
    prompt,
    { name: "Run", ...runOf(attached) },
    { name: "Checks", ...verdictOf(task, attached, "checks") },
    { name: "Review", ...verdictOf(task, attached, "review") },
    { name: "Feedback", ...feedbackOf(task, [...attached, ...onTicket]) },
    { name: "Merge", ...mergeOf(task) },
  ];
}

function promptOf({ flow, status }: Entity, attached: Entity[]): Outcome {
  const questions = attached.filter(({ decision }) => decision?.kind === "triage");
  const open = questions.filter(({ status }) => status === "pending").length;
  if (flow?.base || flow?.step === "split" || status === "done")
    return { state: "passed", detail: questions.length > 0 ? count(questions.length, "question") : "" };
  if (isClosed(status)) return { state: "skipped" };
  if (flow?.step === "halted") return { state: "failed", detail: "Halted" };
  return { state: "active", detail: open > 0 ? `${open} to answer` : labelOf(flow?.step ?? "") };
}

function runOf(attached: Entity[]): Outcome {
  const runs = attached.filter(({ run }) => run && !run.errand);
  const [last] = runs;
  if (!last) return { state: "ahead" };
  if (last.status === "completed") return { state: "passed", detail: count(runs.length, "run") };
  const goesOn = isLive(last) || last.status === "awaiting_input" || last.status === "interrupted";
  return { state: goesOn ? "active" : "failed", detail: labelOf(last.status) };
}

function verdictOf({ flow, status }: Entity, attached: Entity[], kind: "checks" | "review"): Outcome {
  const receipts = receiptsOf(attached, kind);
  const verification = receipts[0]?.receipt?.verification;
  const failures = receipts.filter(({ receipt }) => receipt?.verification === "failed").length;
  if (flow?.step === kind && !isClosed(status))
    return { state: "active", detail: receipts.length > 0 ? `Round ${receipts.length + 1}` : "" };
  if (!verification) return { state: "ahead" };
  if (verification === "not_run") return { state: "skipped", detail: "None ran" };
  if (verification !== "passed") return { state: "failed", detail: count(failures, "failure") };
  return { state: "passed", detail: failures > 0 ? `${failures} mended` : "" };
}

function feedbackOf({ flow, status }: Entity, attached: Entity[]): Outcome {
  const requests = attached.filter(asksForChanges);
  const unheard = requests.filter(({ ordinal }) => ordinal > (flow?.heard ?? 0)).length;
  if (unheard > 0) return { state: isClosed(status) ? "skipped" : "active", detail: `${unheard} unheard` };
  if (requests.length > 0) return { state: "passed", detail: count(requests.length, "request") };
  return isClosed(status) ? { state: "skipped", detail: "None" } : { state: "ahead" };
}

function mergeOf({ flow, status }: Entity): Outcome {
  if (status === "done") return { state: "passed", detail: "Done" };
  if (status === "cancelled") return { state: "skipped", detail: "Cancelled" };
  return flow?.step === "ready" ? { state: "active", detail: "Up to you" } : { state: "ahead" };
}
