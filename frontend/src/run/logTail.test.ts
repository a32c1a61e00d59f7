import { expect, test } from "vitest";
import { extend, mostCharacters, offsetAfter } from "./logTail";

const part = (from: number, text: string) => ({ text, from, next: from + text.length, ended: false });

test("parts that follow each other are joined, and a gap starts over", () => {
  const tail = extend(extend(undefined, part(0, "a\n")), part(2, "b\n"));
  expect([tail.text, tail.cut, offsetAfter(tail)]).toEqual(["a\nb\n", false, 4]);
  expect(extend(tail, part(90, "z\n"))).toMatchObject({ text: "z\n", cut: true });
});

test("a flood is cut at a line, and the next read skips to the end", () => {
  const tail = extend(undefined, part(0, "eleven char\n".repeat(21_000)));
  expect(tail.text.length).toBeLessThanOrEqual(mostCharacters);
  expect([tail.text.slice(0, 6), tail.cut, offsetAfter(tail)]).toEqual(["eleven", true, undefined]);
});
