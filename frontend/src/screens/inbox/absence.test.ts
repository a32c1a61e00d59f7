import { expect, test } from "vitest";
import { afterLook } from "./absence";

const hour = 3_600_000;
const night = { since: 0, until: 8 * hour };

test("a short break leaves the digest as it is", () => {
  expect(afterLook({ lookedAt: 9 * hour, absence: night }, 9.1 * hour).absence).toBe(night);
});

test("a new absence replaces one that was shown, and joins one that was not", () => {
  const since = (shown: boolean) =>
    afterLook({ lookedAt: 9 * hour, absence: { ...night, shown } }, 11 * hour).absence?.since;
  expect([since(true), since(false)]).toEqual([9 * hour, 0]);
});
