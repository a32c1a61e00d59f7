import { expect, test } from "vitest";
import type { Entity } from "../../api/types.gen";
import { treeRows } from "./treeRows";

const parents = { launch: undefined, site: "launch", loose: undefined, copy: "site", orphan: "archived" };
const work = new Map(
  Object.entries(parents)
    .map(([id, parent_id], ordinal) => [id, { id, parent_id, ordinal } as Entity] as const)
    .reverse(),
);

function outline(matches: (entity: Entity) => boolean, ...folded: string[]) {
  return treeRows(work, matches, new Set(folded)).map((row) => `${row.level} ${row.key}`);
}

test("nests work in the order it was created, keeping work whose parent is missing", () => {
  expect(outline(() => true)).toEqual(["1 launch", "2 site", "3 copy", "1 loose", "1 orphan"]);
});

test("a match keeps its ancestors", () => {
  expect(outline((entity) => entity.id === "copy")).toEqual(["1 launch", "2 site", "3 copy"]);
});

test("folding hides every level below", () => {
  expect(outline(() => true, "launch")).toEqual(["1 launch", "1 loose", "1 orphan"]);
});
