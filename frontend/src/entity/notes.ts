import { call } from "../api/client";
import type { Entity } from "../api/types.gen";
import { endOfDay } from "../lib/time";

/** Whether agents are told to follow a note, and not merely to know of it. */
export const isRule = ({ type, pinned, author_kind, source }: Entity) =>
  type === "note" && Boolean(pinned || (author_kind === "owner" && !source));

export const isExpired = ({ expires_at }: { expires_at?: string }) =>
  Date.parse(expires_at ?? "") <= Date.now();

export const isCurrentNote = ({ type, status, archived }: Pick<Entity, "type" | "status" | "archived">) =>
  type === "note" && status === "active" && !archived;

export const scopeOf = ({ repository_id, parent_id }: Entity) =>
  repository_id ? "repository" : parent_id ? "project" : "global";

export const dateOf = (entity: Entity) => entity.occurred_at ?? entity.created_at;

export const usualImportance = 3;

export const importances = ["Lowest", "Low", "Usual", "High", "Highest"]
  .map((label, index) => ({ value: String(index + 1), label }))
  .toReversed();

export const likenessLabels = { near_copy: "Near copy", may_contradict: "May contradict" };

/** A note lasts to the end of the chosen day. */
export const expiryOn = (day: string) => endOfDay(day).toISOString();

/** The local day of a time, as a date field wants it. */
export function dayOf(time: string | Date) {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

const longestTitle = 100;

/** The title that the hub gives a note that has none. */
export function titleFrom(body: string) {
  const line = [...(body.trim().split("\n")[0] ?? "").trim()];
  const clipped = line.length > longestTitle ? [...line.slice(0, longestTitle - 1), "…"] : line;
  return clipped.join("").replaceAll(/\s+/g, " ");
}

export const hasOwnTitle = ({ title, body }: { title: string; body: string }) => title !== titleFrom(body);

/** Tells the hub that two notes, though alike, are both to stay. Null takes that back. */
export const markDistinct = (id: string, otherId: string, distinct: true | null) =>
  call("entity.update", { id, metadata: { [`distinct_from:${otherId}`]: distinct } });
