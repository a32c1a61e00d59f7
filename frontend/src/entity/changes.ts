import type { Change, Status, Type } from "../api/types.gen";
import { listed, spaced } from "../lib/words";
import { builtIn, shortHash } from "../policy/rulings";
import { isArchivable, isPolicyRecord, isWork, labelOf } from "./kinds";

/** A change as a sentence: the actor, `verb`, the entity (introduced as a `noun`), `rest`. */
export type Sentence = { verb: string; noun?: Type; rest?: string };

const creationVerbs: Partial<Record<Type, string>> = {
  note: "wrote",
  comment: "wrote",
  artifact: "attached",
  receipt: "submitted",
  blocker: "reported",
  agent: "added",
  repository: "added",
  decision: "recorded",
  refusal: "recorded",
};

const statusVerbs: Partial<Record<Status, string>> = {
  approved: "approved",
  declined: "declined",
  superseded: "superseded",
  cancelled: "cancelled",
  done: "completed",
  changes_requested: "asked for changes to",
};

const fieldNames: Record<string, string> = {
  body: "description",
  parent_id: "parent",
  depends_on: "dependencies",
  needs_signoff: "sign-off",
  level: "automation level",
  done_when: "acceptance criteria",
  repository_id: "repository",
  url: "link",
  occurred_at: "date",
  expires_at: "expiry",
  ticket: "place or details",
  project: "project settings",
  version: "roadmap entry",
};

/** Fields that the hub keeps in step by itself. */
const bookkeeping = ["lease", "waits", "decision", "archived_with", "resumes_as"];

export function describeChange(change: Change): Sentence {
  const { action, type, status, old = {} } = change;
  if (type === "policy") return describePolicy(change);
  if (type === "run") return describeRun(change);
  if (action === "archived" || action === "restored" || action === "purged") return { verb: action };
  if (action === "created") {
    return status === "pending" ? { verb: "asked" } : { verb: creationVerbs[type] ?? "created", noun: type };
  }
  if (old.lease === null) return { verb: "claimed" };
  if ("status" in old) return describeMove(change);
  if ("paused" in old) return { verb: old.paused ? "resumed" : "paused" };
  if ("pinned" in old && Object.keys(old).length === 1) return { verb: old.pinned ? "unpinned" : "pinned" };

  const edited = Object.keys(old).filter((field) => !bookkeeping.includes(field));
  if (edited.length > 0) {
    return {
      verb: `changed the ${listed(edited.sort().map((field) => fieldNames[field] ?? spaced(field)))} of`,
    };
  }
  if ("lease" in old) return { verb: "updated the claim on" };
  if ("waits" in old) return { verb: "changed what holds up" };
  const wasUnseen = (old.decision as { unseen?: boolean } | null | undefined)?.unseen;
  return { verb: wasUnseen ? "received the answer to" : "updated" };
}

/** The words between the actor and the entity's title. */
export const leadIn = ({ verb, noun }: Sentence) => (noun ? `${verb} the ${noun}` : verb);

function describeMove({ type, status, old }: Change): Sentence {
  if (type === "blocker" && status === "done") return { verb: "lifted", noun: type };
  if (type === "routine") return { verb: status === "off" ? "switched off" : "switched on", noun: type };
  const verb = statusVerbs[status];
  if (verb) return { verb };
  if (old?.status === "blocked") return { verb: "unblocked" };
  return { verb: "moved", rest: `to ${labelOf(status)}` };
}

const runVerbs: Partial<Record<Status, [verb: string, rest?: string]>> = {
  queued: ["queued"],
  running: ["started"],
  completed: ["finished"],
  awaiting_input: ["ended", "on a question"],
  interrupted: ["interrupted"],
  failed: ["ended", "in failure"],
  cancelled: ["cancelled"],
  rolled_back: ["rolled back"],
};

function describeRun({ action, status, old = {} }: Change): Sentence {
  const [verb, rest] = ((action === "created" || "status" in old) && runVerbs[status]) || ["updated"];
  return { verb, noun: "run", rest };
}

const policyVerbs: Partial<Record<Status, string>> = {
  active: "began enforcing",
  shadow: "began shadowing",
  off: "switched off",
};

function describePolicy({ action, title, status, hash, old = {} }: Change): Sentence {
  const say = (verb: string): Sentence => ({ verb, noun: "policy", rest: hash && `(${shortHash(hash)})` });
  if (action === "archived") return say("removed");
  if (title === builtIn) return say("tuned");
  if (status === "broken") return say("could not load");
  if (action !== "updated") return say("loaded");
  const switched = "status" in old && (old.status !== "broken" || status !== "active");
  return say((switched && policyVerbs[status]) || "reloaded");
}

/** Whether the hub only kept its books, as in moving a group along with its tasks. That a group is complete is news. */
export function isRollUp({ actor, action, type, status, old = {} }: Change) {
  if (type === "run") return action === "updated" && !("status" in old);
  return actor.kind === "hub" && action === "updated" && isWork(type) && type !== "task" && status !== "done";
}

/** Whether the hub will undo the change, provided that it is still the entity's latest. */
export function isUndoable({ action, actor, type, status, old = {} }: Change) {
  if (actor.kind === "hub") return false; // It followed from another change.
  if (isPolicyRecord(type)) return false;
  if (action !== "updated") return isArchivable({ type, status });
  if (type === "decision" || type === "run" || status === "superseded") return false;
  // Reversing a claim or a wait would not bring back what was there.
  if ("lease" in old || "waits" in old) return "depends_on" in old;
  return Object.keys(old).some((field) => !bookkeeping.includes(field));
}
