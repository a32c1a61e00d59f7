import { expect, test } from "vitest";
import type { QueueItem } from "../../run/runs";
import { pinsAfterStep } from "./nowRows";

// A task's letter is its lane, and a star is a pin.
const queue = (text: string) =>
  text
    .split(" ")
    .map((word) => ({ task: { id: word.slice(0, 2) }, lane: { id: word[0] }, pinned: word[2] === "*" }));

test.each<[string, string, 1 | -1, string | undefined]>([
  ["a1 a2 a3", "a3", -1, "a1 a3"],
  ["a1 a2 a3", "a1", 1, "a2"],
  ["a1* a2* a3", "a2", -1, "a2 a1"],
  ["a1 b1 a2", "a2", -1, "a2"],
  ["a1 a2 b1", "b1", -1, "b1"],
  ["a1 a2 b1", "a2", 1, "b1"],
  ["a1 a2", "a1", -1, undefined],
  ["a1 a2", "a2", 1, undefined],
])("in %s, moving %s by %d pins %s", (items, id, step, pins) => {
  expect(pinsAfterStep(queue(items) as QueueItem[], id, step)?.join(" ")).toBe(pins);
});
