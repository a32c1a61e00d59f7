import { messageOf } from "../api/client";
import { createStore } from "../lib/store";

export type Toast = {
  id: number;
  message: string;
  failed?: boolean;
  undo?: () => Promise<unknown>;
  /** The undo outlasts the toast, which is safe only if it cannot overwrite a later change. */
  lasting?: boolean;
};

const mostToasts = 3;
const mostUndos = 50;
let lastId = 0;
let undoable: Toast[] = [];
let undoing: Promise<unknown> = Promise.resolve();

export const toasts = createStore<Toast[]>([]);

export function dismiss(id: number) {
  undoable = undoable.filter((done) => done.id !== id || done.lasting);
  toasts.set(toasts.get().filter((shown) => shown.id !== id));
}

export function toast(message: string, options: Omit<Toast, "id" | "message"> = {}) {
  const added = { id: ++lastId, message, ...options };
  if (added.undo) undoable = [...undoable, added].slice(-mostUndos);
  // Undo takes back the latest edit, so only that one's toast offers it.
  const kept = toasts.get().filter((shown) => !(added.undo && shown.undo));
  toasts.set([...kept, added].slice(-mostToasts));
  const lingers = added.failed || (added.undo && !added.lasting);
  setTimeout(() => dismiss(added.id), lingers ? 12_000 : added.undo ? 6000 : 3000);
}

/** Takes back the latest edit. Quick presses wait their turn, as each may rest on the one before. */
export function undoLast() {
  const last = undoable.pop();
  if (!last?.undo) return toast("Nothing to undo");
  dismiss(last.id);
  undoing = undoing.then(last.undo).catch(report);
}

/** For when the workspace that the edits were made in is left. */
export function forgetUndos() {
  undoable = [];
  toasts.set(toasts.get().filter((shown) => !shown.undo));
}

const report = (error: unknown) => toast(messageOf(error), { failed: true });

/** Runs an action that has no form of its own to show a failure in. */
export function attempt(action: () => Promise<unknown>) {
  action().catch(report);
}
