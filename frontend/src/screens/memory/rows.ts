import type { Output } from "../../api/client";
import type { Entity } from "../../api/types.gen";
import { dateOf, isExpired, isRule } from "../../entity/notes";
import { preview } from "../../lib/words";
import type { Row } from "../../ui/List";

type Hit = Output<"memory.search">["results"][number];

export type MemoryItem = Row & Omit<Hit, "score"> & { expired?: boolean };

const isStartOf = (text: string, title: string) => title.endsWith("…") && text.startsWith(title.slice(0, -1));

export function rowOfHit(hit: Hit): MemoryItem {
  // A title that is only the start of the text is not shown twice.
  const title = hit.snippet === hit.title || isStartOf(hit.snippet, hit.title) ? "" : hit.title;
  return { ...hit, title, expired: isExpired(hit), key: hit.id, entityId: hit.id, height: title ? 78 : 58 };
}

export function rowOfEntity(entity: Entity): MemoryItem {
  const { id, body, decision, type, title, status, number, author, source, pinned } = entity;
  const rest = body.startsWith(title) ? body.slice(title.length).trim() : body;
  const snippet = decision?.answer ?? (isStartOf(body, title) ? "" : preview(rest));
  const hit = { id, type, title, status, number, author, source, pinned, snippet, highlights: [], why: "" };
  const standing = { at: dateOf(entity), rule: isRule(entity), expired: isExpired(entity) };
  return { ...hit, ...standing, key: id, entityId: id, height: snippet ? 58 : 39 };
}

/** Cuts a snippet at its highlights, whose offsets count code points and not UTF-16 units. */
function splitHighlights(snippet: string, highlights: (readonly number[])[]) {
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

const longestLeadIn = 36;

/** A snippet's parts without Markdown's marks, starting near enough to the first match for it to show. */
export function snippetParts(snippet: string, highlights: number[][]) {
  return splitHighlights(snippet, highlights).map((part, index, parts) => {
    const characters = [
      ...part.text.replaceAll(/\[([^[\]]*)\]\([^\s()]*\)/g, "$1").replaceAll(/\*\*|`/g, ""),
    ];
    const hidesMatch = index === 0 && !part.marked && parts.length > 1 && characters.length > longestLeadIn;
    const text = hidesMatch
      ? `…${characters.slice(-longestLeadIn).join("").replace(/^\S* /, "")}`
      : characters.join("");
    return { ...part, text };
  });
}

/** A title's parts, marked where it has a word that `why` says the record has. The hub marks only snippets. */
export function titleParts(title: string, why: string) {
  const words = /^has ([^;]+)/.exec(why)?.[1]?.split(", ") ?? [];
  const lower = title.toLowerCase();
  const highlights = words.flatMap((word) => {
    const sought = word.replace(/~$/, "").toLowerCase();
    const at = lower.indexOf(sought);
    if (at < 0 || /\p{Cased}$/u.test(lower.slice(0, at))) return [];
    const start = [...lower.slice(0, at)].length;
    return [[start, start + [...sought].length] as const];
  });
  return splitHighlights(
    title,
    highlights.toSorted(([a], [b]) => a - b),
  );
}
