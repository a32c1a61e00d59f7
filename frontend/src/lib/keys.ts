import type { LucideIcon } from "lucide-react";
import { type KeyboardEvent as ReactKeyboardEvent, useEffect, useEffectEvent } from "react";

/** Something the user can do. Its key, the palette, the help and the pane's menu all read it from here. */
export type Action = {
  label: string;
  /** A `KeyboardEvent.key`, a chord such as "g h", or one with modifiers such as "Mod+k". */
  key?: string;
  icon?: LucideIcon;
  /** The palette lists it only once something is typed. */
  sought?: boolean;
  run: () => void;
};

/** A list in which an action that does not apply may be left falsy. */
export type Actions = (Action | false | undefined)[];

/** What actions are about, in the order that the palette and the help list them. */
export const groups = ["Selected items", "This item", "This screen", "Go to", "Anywhere"] as const;
export type Group = (typeof groups)[number];

/** Handlers by key, for moving about, which has no place in the palette. */
export type KeyBindings = Record<string, (() => void) | undefined>;

type Bound = Action & { group?: Group };
type Options = {
  enabled?: boolean;
  /** Its keys give way to any others. Without it, of two bindings for a key the later one wins. */
  weak?: boolean;
};

const scopes: (() => Bound[])[] = [];

function useScope(bound: () => Bound[], { enabled = true, weak }: Options) {
  const read = useEffectEvent(bound);
  useEffect(() => {
    if (!enabled) return;
    const scope = () => read();
    scopes.splice(weak ? scopes.length : 0, 0, scope);
    return () => void scopes.splice(scopes.indexOf(scope), 1);
  }, [enabled, weak]);
}

/** Offers actions while the component is mounted. */
export function useActions(group: Group, actions: Actions, options: Options = {}) {
  useScope(() => actions.flatMap((action) => (action ? { ...action, group } : [])), options);
}

/** Binds keys while the component is mounted. */
export function useKeys(bindings: KeyBindings, enabled = true) {
  const bound = () => Object.entries(bindings).flatMap(([key, run]) => (run ? { label: "", key, run } : []));
  useScope(bound, { enabled });
}

/** Every binding, the strongest first. While there is a selection, a key means that. */
function allBound() {
  const rank = ({ group }: Bound) => Number(group !== "Selected items");
  return scopes.flatMap((scope) => scope()).sort((a, b) => rank(a) - rank(b));
}

/** What can be done right now, by group. An action whose key another has taken comes without it. */
export function currentActions() {
  const all = allBound();
  return groups.flatMap((group) => {
    const own = all.filter((action) => action.group === group);
    return own
      .toSorted((a, b) => Number(!a.key) - Number(!b.key))
      .filter((action) => own.find(({ label }) => label === action.label) === action)
      .map((action) => {
        const winner = all.find(({ key }) => key === action.key);
        return { ...action, group, key: winner === action ? action.key : undefined };
      });
  });
}

const isMac = /Mac/.test(navigator.userAgent);
export const modKey = isMac ? "⌘" : "Ctrl";
export const paletteKey = "Mod+k";

/** The name that a press is bound by, if it can be bound. */
export function keyOf({ key, code, metaKey, ctrlKey, altKey, shiftKey }: KeyboardEvent) {
  if (altKey || (isMac ? ctrlKey : metaKey)) return undefined;
  if (!metaKey && !ctrlKey) return shiftKey && key.startsWith("Arrow") ? `Shift+${key}` : key;
  // On a layout without Latin letters, the key's place says which is meant.
  const letter = /^[ -~]+$/.test(key) ? key : code.replace("Key", "");
  return `Mod+${shiftKey ? "Shift+" : ""}${letter.toLowerCase()}`;
}

const chordMillis = 1500;

export function listenForKeys() {
  let chordUntil = 0;
  window.addEventListener("keydown", (event) => {
    const pressed = event.key && keyOf(event);
    if (!pressed || event.defaultPrevented || event.isComposing) return;
    if (document.querySelector("dialog[open]")) return;
    if (event.target instanceof HTMLElement && controlWants(event.target, pressed)) {
      if (pressed === "Escape") leaveField(event.target);
      return;
    }
    const key = event.timeStamp < chordUntil && pressed.length === 1 ? `g ${pressed}` : pressed;
    chordUntil = key === "g" ? event.timeStamp + chordMillis : 0;
    const action = allBound().find((bound) => bound.key === key);
    if (action) {
      event.preventDefault();
      action.run();
    }
  });
}

/** Hands the focus to what surrounds a field, so that it is not lost. */
export function leaveField(field: HTMLElement) {
  field.blur();
  field.closest<HTMLElement>("[data-scrolls]")?.focus({ preventScroll: true });
}

function controlWants(target: HTMLElement, key: string) {
  if (key === paletteKey) return false;
  if (target.matches("[type=radio], [type=checkbox]")) return key === "Enter" || key.startsWith("Arrow");
  if (target.matches("select")) return !key.startsWith("Mod+");
  if (target.matches("input, textarea")) return true;
  if (target.matches("button, a, summary") && key === "Enter") return true;
  return /Arrow|^(Page|Home|End|Mod\+a)/.test(key) && target.closest("[data-scrolls]") !== null;
}

export function submitOnModEnter(event: ReactKeyboardEvent<HTMLFormElement>) {
  if (event.key !== "Enter" || !(event.metaKey || event.ctrlKey)) return;
  event.preventDefault();
  if (!event.repeat) event.currentTarget.requestSubmit();
}
