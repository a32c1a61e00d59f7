import { expect, test } from "vitest";
import { formatAge } from "./time";

const now = Date.UTC(2026, 5, 15, 12);

test.each([
  [-5, "just now"],
  [59, "just now"],
  [60, "1m ago"],
  [3 * 3600 + 59, "3h ago"],
  [6 * 86_400, "6d ago"],
])("%i seconds old is %s", (seconds, expected) => {
  expect(formatAge(new Date(now - seconds * 1000), now)).toBe(expected);
});

test("a date in another year names the year", () => {
  expect(formatAge(new Date(2024, 2, 3), now)).toContain("2024");
});
