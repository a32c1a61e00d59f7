import type { Entity, Priority, Status, Type } from "../api/types.gen";
import { capitalize, spaced } from "../lib/words";
import type { Choice } from "../ui/Select";

/** The levels of work, from the top down. */
export const workTypes: Type[] = ["initiative", "workstream", "milestone", "task"];
export const workStatuses: Status[] = [
  "planning",
  "todo",
  "in_progress",
  "in_review",
  "blocked",
  "done",
  "cancelled",
];
export const priorities: Priority[] = ["urgent", "high", "medium", "low"];

export const isWork = (type: Type) => workTypes.includes(type);
export const isClosed = (status: Status) => status === "done" || status === "cancelled";

/** The hub alone writes these, as a record of what the policies are and did. */
export const isPolicyRecord = (type: Type) => type === "policy" || type === "refusal";

export function isArchivable({ type, status }: Pick<Entity, "type" | "status">) {
  return status !== "pending" && !isPolicyRecord(type) && !["workspace", "agent", "run"].includes(type);
}

/** Work sits under any higher level, and a task also under a task. */
export function mayHold(parent: Type, child: Type) {
  return isWork(parent) && (child === "task" || workTypes.indexOf(parent) < workTypes.indexOf(child));
}

export const labelOf = (name: string) => (name === "todo" ? "To do" : capitalize(spaced(name)));

export function choicesOf<Value extends string>(values: Value[]): Choice<Value>[] {
  return values.map((value) => ({ value, label: labelOf(value) }));
}

export const titleOf = (entity: { title: string; type: Type }) => entity.title || `Untitled ${entity.type}`;

/** An actor's name as the owner, who is the reader, would say it. */
export const nameOf = (actor: string) => (actor === "owner" ? "You" : actor);

/** Most urgent first, then oldest first, so that newcomers join at the end. */
export function byUrgency(a: Entity, b: Entity) {
  const rank = (entity: Entity) => priorities.indexOf(entity.priority ?? "medium");
  return rank(a) - rank(b) || a.ordinal - b.ordinal;
}

/** Whether every word of a filter occurs in the entity's number, title, people or labels. */
export function matcher(filter: string) {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return () => true;
  return (entity: Entity) => {
    const { number, title, assignee, lease, domain, labels = [], decision } = entity;
    const parts = [
      number && `#${number}`,
      title,
      assignee,
      lease?.holder,
      domain,
      decision?.asker,
      ...labels,
    ];
    const text = parts.join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  };
}
