import { focusManager } from "@tanstack/react-query";

const idleMillis = 30_000;
let touchedAt = Date.now();

const isIdle = () => Date.now() - touchedAt > idleMillis;

/** Stretches a poll while nobody touches the page. A faster one is showing progress, and stays. */
export const slowerIfIdle = (millis: number) =>
  millis >= 1000 && isIdle() ? Math.max(millis, idleMillis) : millis;

function wake() {
  const wasIdle = isIdle();
  touchedAt = Date.now();
  if (wasIdle) focusManager.onFocus(); // Reads again whatever is polled.
}

for (const event of ["pointermove", "pointerdown", "keydown", "wheel", "focus"]) {
  globalThis.addEventListener?.(event, wake, { passive: true });
}
