import type { Output } from "../api/client";

type Part = Output<"run.log">;

/** The end of a log. `cut` says that there was more before it, `behind` that the last read was a full one. */
export type Tail = { text: string; next: number; ended: boolean; cut: boolean; behind: boolean };

export const mostCharacters = 200_000;
const fullPartBytes = 200 << 10;

/** Where to read on. A reader that has fallen behind skips to the end, as it would drop the rest anyway. */
export const offsetAfter = (tail: Tail | undefined) => (tail && !tail.behind ? tail.next : undefined);

export function extend(tail: Tail | undefined, part: Part): Tail {
  const earlier = tail?.next === part.from ? tail : { text: "", cut: part.from > 0 };
  const text = earlier.text + part.text;
  const kept = text.slice(-mostCharacters);
  const trimmed = kept.length < text.length;
  return {
    text: trimmed ? kept.slice(kept.slice(0, -1).indexOf("\n") + 1) : text,
    cut: earlier.cut || trimmed,
    next: part.next,
    ended: part.ended,
    behind: part.next - part.from >= fullPartBytes,
  };
}
