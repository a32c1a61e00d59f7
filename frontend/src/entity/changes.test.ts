import { expect, test } from "vitest";
import type { Change } from "../api/types.gen";
import { describeChange, leadIn } from "./changes";

test.each<[Partial<Change>, string]>([
  [{ action: "created" }, "created the task X"],
  [{ action: "created", type: "decision", status: "pending" }, "asked X"],
  [{ action: "created", type: "decision", status: "recorded" }, "recorded the decision X"],
  [{ status: "in_progress", old: { status: "todo", lease: null } }, "claimed X"],
  [{ status: "in_review", old: { status: "todo" } }, "moved X to In review"],
  [{ status: "todo", old: { status: "blocked", waits: [] } }, "unblocked X"],
  [{ status: "done", old: { status: "in_progress", lease: {} } }, "completed X"],
  [{ type: "blocker", status: "done", old: { status: "active" } }, "lifted the blocker X"],
  [{ old: { title: "a", body: "b", due_date: "" } }, "changed the description, due date and title of X"],
  [{ old: { paused: true } }, "resumed X"],
  [{ type: "decision", old: { decision: { unseen: true } } }, "received the answer to X"],
])("%j reads as %s", (change, expected) => {
  const sentence = describeChange({ action: "updated", type: "task", ...change } as Change);
  expect(`${leadIn(sentence)} X ${sentence.rest ?? ""}`.trim()).toBe(expected);
});
