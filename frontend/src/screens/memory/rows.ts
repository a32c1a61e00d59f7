import type { Output } from "../../api/client";
import type { Entity } from "../../api/types.gen";
import type { Row } from "../../ui/List";

type Hit = Output<"memory.search">["results"][number];

export type MemoryItem = Row & Omit<Hit, "id" | "score">;

export const rowOfHit = (hit: Hit): MemoryItem => ({ ...hit, key: hit.id, entityId: hit.id, height: 76 });

export function rowOfEntity(entity: Entity): MemoryItem {
  const { id, body, title, decision } = entity;
  const snippet = decision?.answer ?? (body === title ? "" : body);
  const at = entity.occurred_at ?? entity.created_at;
  return { ...entity, key: id, entityId: id, height: snippet ? 58 : 39, snippet, highlights: [], at };
}

/** Cuts a snippet at its highlights, whose offsets count code points and not UTF-16 units. */
export function splitHighlights(snippet: string, highlights: number[][]) {
  const characters = [...snippet];
  const parts: { start: number; text: string; marked: boolean }[] = [];
  let start = 0;
  const takeUntil = (end: number, marked: boolean) => {
    if (end <= start) return;
    parts.push({ start, text: characters.slice(start, end).join(""), marked });
    start = end;
  };
  for (const [from = 0, to = 0] of highlights) {
    takeUntil(from, false);
    takeUntil(to, true);
  }
  takeUntil(characters.length, false);
  return parts;
}
