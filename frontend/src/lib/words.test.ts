import { expect, test } from "vitest";
import { plainly, preview, sentence } from "./words";

test.each([
  ["parent_id names a task, which cannot hold it", "The parent is a task, which cannot hold it"],
  ["parent_id would make a cycle", "The parent would make a cycle"],
  ["depends_on names no entity", "The dependency names no entity"],
  ["id: nothing has the id 7", "Nothing has the id 7"],
  ["path names a folder", "Path names a folder"],
])("the refusal %j reads plainly", (refusal, expected) => {
  expect(plainly(refusal)).toBe(expected);
});

test("a sentence ends with one full stop, and nothing stays nothing", () => {
  expect(["disk is full", "Free some.", ""].map(sentence)).toEqual(["Disk is full.", "Free some.", ""]);
});

test("a preview drops Markdown's marks and keeps other stars", () => {
  expect(preview("## Fees\nIt **keeps** `2 * 3` by [its terms](https://example.com), 2 ** 8")).toBe(
    "Fees\nIt keeps 2 * 3 by its terms, 2 ** 8",
  );
});
