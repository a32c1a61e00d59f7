import { type KeyboardEvent as ReactKeyboardEvent, useEffect, useEffectEvent } from "react";

/** Handlers by `KeyboardEvent.key`, or by a chord such as "g i". */
export type KeyBindings = Record<string, (() => void) | undefined>;

const chordMillis = 1500;
const scopes: ((key: string) => (() => void) | undefined)[] = [];

/** Binds single keys while the component is mounted. Of two bindings for a key, the later one wins. */
export function useKeys(bindings: KeyBindings, enabled = true) {
  const find = useEffectEvent((key: string) => bindings[key]);
  useEffect(() => {
    if (!enabled) return;
    const scope = (key: string) => find(key);
    scopes.unshift(scope);
    return () => void scopes.splice(scopes.indexOf(scope), 1);
  }, [enabled]);
}

export function listenForKeys() {
  let chordUntil = 0;
  window.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.isComposing || event.metaKey || event.ctrlKey || event.altKey) return;
    if (document.querySelector("dialog[open]")) return;
    if (event.target instanceof HTMLElement && controlWants(event.target, event.key)) {
      if (event.key === "Escape") event.target.blur();
      return;
    }
    const key = event.timeStamp < chordUntil ? `g ${event.key}` : event.key;
    chordUntil = key === "g" ? event.timeStamp + chordMillis : 0;
    const handler = scopes.map((scope) => scope(key)).find(Boolean);
    if (handler) {
      event.preventDefault();
      handler();
    }
  });
}

function controlWants(target: HTMLElement, key: string) {
  if (target.matches("[type=radio], [type=checkbox]")) return key === "Enter" || key.startsWith("Arrow");
  if (target.matches("input, textarea, select")) return true;
  if (target.matches("button, a, summary") && key === "Enter") return true;
  return key.startsWith("Arrow") && target.closest("[data-scrolls]") !== null;
}

export const modKey = /Mac/.test(navigator.userAgent) ? "⌘" : "Ctrl";

export function submitOnModEnter(event: ReactKeyboardEvent<HTMLFormElement>) {
  if (event.key !== "Enter" || !(event.metaKey || event.ctrlKey)) return;
  event.preventDefault();
  if (!event.repeat) event.currentTarget.requestSubmit();
}
