import { modKey } from "../lib/keys";

const names: Record<string, string> = { Mod: modKey, Escape: "Esc", ArrowDown: "↓", ArrowUp: "↑" };

/** The caps to press for a binding, in order. */
export function capsOf(binding: string) {
  if (/^[A-Z]$/.test(binding)) return ["Shift", binding];
  return binding
    .split(/[ +]/)
    .map((cap) => names[cap] ?? (/^Mod\+.$/.test(binding) ? cap.toUpperCase() : cap));
}

export function Keys({ binding }: { binding: string | undefined }) {
  if (!binding) return null;
  return (
    <span className="keys">
      {capsOf(binding).map((cap) => (
        <kbd key={cap}>{cap}</kbd>
      ))}
    </span>
  );
}
