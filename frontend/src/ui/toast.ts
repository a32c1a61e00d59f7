import { messageOf } from "../api/client";
import { createStore } from "../lib/store";

export type Toast = {
  id: number;
  message: string;
  failed?: boolean;
  busy?: boolean;
  undo?: () => Promise<unknown>;
  /** The undo outlasts the toast, which is safe only if it cannot overwrite a later change. */
  lasting?: boolean;
};

const mostToasts = 3;
const mostUndos = 50;
let lastId = 0;
let undoable: Toast[] = [];
let turn: Promise<unknown> = Promise.resolve();

export const toasts = createStore<Toast[]>([]);

export function dismiss(id: number) {
  undoable = undoable.filter((done) => done.id !== id || done.lasting);
  toasts.set(toasts.get().filter((shown) => shown.id !== id));
}

export function toast(message: string, options: Omit<Toast, "id" | "message"> = {}) {
  const added = { id: ++lastId, message, ...options };
  if (added.undo) undoable = [...undoable, added].slice(-mostUndos);
  // Undo takes back the latest edit, so only that one's toast offers it. No news shows twice.
  const kept = toasts.get().filter((shown) => (shown.undo ? !added.undo : shown.message !== message));
  toasts.set([...kept, added].slice(-mostToasts));
  const lingers = added.failed || (added.undo && !added.lasting);
  setTimeout(() => dismiss(added.id), lingers ? 12_000 : added.undo ? 6000 : 3000);
}

/** Says that work is under way, once it has taken long enough to wonder. */
export async function whileTelling<T>(message: string, work: () => Promise<T>) {
  const id = ++lastId;
  const timer = setTimeout(() => toasts.set([...toasts.get(), { id, message, busy: true }]), 400);
  try {
    return await work();
  } finally {
    clearTimeout(timer);
    dismiss(id);
  }
}

/** Runs edits and undos in the order they were asked for, so that a quick undo finds its edit. */
export function inTurn<T>(work: () => Promise<T>) {
  const result = turn.then(work);
  turn = Promise.allSettled([result]);
  return result;
}

async function takeBack() {
  const last = undoable.pop();
  if (!last?.undo) return toast("Nothing to undo");
  dismiss(last.id);
  await last.undo();
}

export const undoLast = () => attempt(() => inTurn(takeBack));

/** For when the workspace that the edits were made in is left. */
export function forgetUndos() {
  undoable = [];
  toasts.set(toasts.get().filter((shown) => !shown.undo));
}

/** Runs an action that has no form of its own to show a failure in. */
export function attempt(action: () => Promise<unknown>) {
  action().catch((error: unknown) => toast(messageOf(error), { failed: true }));
}
