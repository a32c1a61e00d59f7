import { messageOf } from "../api/client";
import { createStore } from "../lib/store";

export type Toast = { id: number; message: string; failed?: boolean; undo?: () => Promise<unknown> };

const mostToasts = 3;
let lastId = 0;

export const toasts = createStore<Toast[]>([]);

export function dismiss(id: number) {
  toasts.set(toasts.get().filter((shown) => shown.id !== id));
}

export function toast(message: string, options: Pick<Toast, "failed" | "undo"> = {}) {
  const id = ++lastId;
  toasts.set([...toasts.get(), { id, message, ...options }].slice(-mostToasts));
  setTimeout(() => dismiss(id), options.failed || options.undo ? 12_000 : 3000);
}

/** Runs an action that has no form of its own to show a failure in. */
export function attempt(action: () => Promise<unknown>) {
  action().catch((error: unknown) => toast(messageOf(error), { failed: true }));
}
