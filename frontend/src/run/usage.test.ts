import { expect, test } from "vitest";
import { costOf, formatDuration, spentOf } from "./usage";

const tokens = { input_tokens: 10, cached_tokens: 0, output_tokens: 5 };

test("an unknown or tiny cost never reads as zero", () => {
  expect(costOf(tokens)).toBe("unpriced");
  expect(costOf({ ...tokens, cost_usd: 0.001 })).toBe("<$0.01");
  expect(costOf({ ...tokens, cost_usd: 0 })).toBe("$0.00");
  expect(spentOf({ usd: 0, unpriced_runs: 2 })).toBe("2 unpriced");
  expect(spentOf({ usd: 1.5, unpriced_runs: 2 })).toBe("$1.50 + 2 unpriced");
});

test("a duration keeps its two largest units", () => {
  expect([-5, 59_999, 61_000, 3_720_000].map(formatDuration)).toEqual(["0s", "59s", "1m 1s", "1h 2m"]);
});
