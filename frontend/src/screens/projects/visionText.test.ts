import { expect, test } from "vitest";
import { asStored, editable, merged } from "./visionText";

test.each(["# A\n\nb\n", "\uFEFF# A\r\n\r\nb", "# A\r\nb\r\n", ""])(
  "an edit changes no other byte of %j",
  (file) => {
    expect(asStored(editable(file).replace("b", "c"), file)).toBe(file.replace("b", "c"));
  },
);

test("edits of different lines merge, and of the same line do not", () => {
  const base = "a\nb\nc\nd\ne\n";
  expect(merged(base, `top\n${base}`, base.replace("d", "D"))).toBe("top\na\nb\nc\nD\ne\n");
  expect(merged(base, base.replace("d", "mine"), base.replace("d", "D"))).toBeUndefined();
});
