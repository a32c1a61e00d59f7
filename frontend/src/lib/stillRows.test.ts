import { expect, test } from "vitest";
import { stillRows } from "./stillRows";

const rows = (keys: string) => [...keys].map((key) => ({ key }));

test.each([
  { name: "a new row above waits", fresh: "xabc", shown: "abc", waiting: 1 },
  { name: "a new row below shows", fresh: "abxc", shown: "abxc", waiting: 0 },
  { name: "a row removed above stays", fresh: "bc", shown: "abc", waiting: 0 },
  { name: "the held row stays when removed", fresh: "ac", shown: "abc", waiting: 0 },
  { name: "a row removed below goes", fresh: "ab", shown: "ab", waiting: 0 },
  { name: "a row cannot overtake", fresh: "cab", shown: "abc", waiting: 0 },
])("with the pointer on b of abc, $name", ({ fresh, shown, waiting }) => {
  expect(stillRows(rows(fresh), { rows: rows("abc"), index: 1 })).toEqual({ rows: rows(shown), waiting });
});

test("held rows get fresh contents", () => {
  const hold = { rows: [{ key: "a", title: "old" }], index: 0 };
  expect(stillRows([{ key: "a", title: "new" }], hold).rows).toEqual([{ key: "a", title: "new" }]);
});
