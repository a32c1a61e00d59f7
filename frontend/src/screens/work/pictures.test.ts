import { expect, test } from "vitest";
import type { Entity } from "../../api/types.gen";
import { chainsOf, mostNodes, progressOf } from "./pictures";

const indexOf = (...entities: Partial<Entity>[]) =>
  new Map(
    entities.map((entity, ordinal) => [
      entity.id ?? "",
      { type: "task", status: "todo", ordinal, ...entity } as Entity,
    ]),
  );

test("a task's chains hold what it needs and what needs it, but not their other links", () => {
  const work = indexOf(
    { id: "a" },
    { id: "b", depends_on: ["a"] },
    { id: "c", depends_on: ["b"] },
    { id: "sibling", depends_on: ["a"] },
  );
  expect(chainsOf(work, "b").nodes.map(({ id }) => id)).toEqual(["b", "a", "c"]);
});

test("a long chain is cut to what is nearest", () => {
  const work = indexOf(
    ...Array.from({ length: 10_000 }, (_, n) => ({ id: `${n}`, depends_on: [`${n - 1}`] })),
  );
  const { nodes, edges, hiddenNodes } = chainsOf(work, "5000");
  expect([nodes.length, edges.length, hiddenNodes]).toEqual([mostNodes, mostNodes - 1, 10_000 - mostNodes]);
});

test("progress leaves out the cancelled, and counts a subtask only towards its task", () => {
  const work = indexOf(
    { id: "top", type: "initiative" },
    { id: "a", parent_id: "top", status: "done" },
    { id: "b", parent_id: "a", status: "cancelled" },
    { id: "c", parent_id: "a", status: "blocked" },
  );
  expect(progressOf(work, "top")).toMatchObject({ whole: { Done: 1 }, parts: [{ tally: { Waiting: 1 } }] });
  expect(Object.keys(progressOf(work, "top").whole)).toEqual(["Done"]);
});
