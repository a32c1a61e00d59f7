import { expect, test } from "vitest";
import type { Entity, Status } from "../api/types.gen";
import { type Column, placeAt, withMove } from "./moves";

const card = (id: string) => ({ id }) as Entity;
const column = (status: Status, ids: string, count = ids.length) => ({
  status,
  count,
  tasks: [...ids].map(card),
});
const shown = (columns: Column[]) =>
  columns.map(({ tasks, count }) => `${tasks.map(({ id }) => id).join("")}/${count}`).join(" ");

const [todo, done] = [column("todo", "abc", 70), column("done", "x")];

test.each([
  ["a", todo, 1, "bac/70 x/1"],
  ["a", todo, -1, "abc/70 x/1"],
  ["a", todo, 9, "bca/70 x/1"],
  ["c", todo, 0, "cab/70 x/1"],
  ["b", done, 0, "ac/69 bx/2"],
  ["x", todo, 3, "abcx/71 /0"],
])("%s moves once, however often the move is applied (%#)", (id, to, index, expected) => {
  const move = { task: card(id), status: to.status, ...placeAt(to, card(id), index) };
  const moved = withMove([todo, done], move);
  expect(shown(moved)).toBe(expected);
  expect(shown(withMove(moved, move))).toBe(expected);
});
