import type { Change, Status, Type } from "../api/types.gen";
import { listed, spaced } from "../lib/words";
import { isWork, labelOf } from "./kinds";

/** A change as a sentence: the actor, `verb`, the entity, `rest`. */
export type Sentence = { verb: string; rest?: string };

const creationVerbs: Partial<Record<Type, string>> = {
  note: "noted",
  comment: "commented",
  artifact: "attached",
  receipt: "submitted the receipt",
  blocker: "reported the blocker",
  run: "queued the run",
  agent: "added the agent",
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
  url: "link",
  occurred_at: "date",
};

/** Fields that the hub keeps in step by itself. */
const bookkeeping = ["lease", "waits", "decision", "archived_with", "resumes_as"];

export function describeChange(change: Change): Sentence {
  const { action, type, status, old = {} } = change;
  if (action === "archived" || action === "restored") return { verb: action };
  if (action === "created") {
    if (type === "decision") return { verb: status === "pending" ? "asked" : "recorded the decision" };
    return { verb: creationVerbs[type] ?? `created the ${type}` };
  }
  if (old.lease === null) return { verb: "claimed" };
  if ("status" in old) return describeMove(change);
  if ("paused" in old) return { verb: old.paused ? "resumed" : "paused" };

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

function describeMove({ type, status, old }: Change): Sentence {
  if (type === "blocker" && status === "done") return { verb: "lifted the blocker" };
  const verb = statusVerbs[status];
  if (verb) return { verb };
  return { verb: old?.status === "blocked" ? "unblocked" : "moved", rest: `to ${labelOf(status)}` };
}

/** Whether the hub will undo the change, provided that it is still the entity's latest. */
export function isUndoable({ action, type, old = {} }: Change) {
  if (action === "archived" || action === "restored") return true;
  if (action === "created" || type === "decision" || "lease" in old) return false;
  return isWork(type) || Object.keys(old).length > 0;
}
