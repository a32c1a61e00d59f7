import { useState } from "react";

/**
 * Unsent input, which outlasts moving to another item and reloading.
 * The key is read once, so a component that serves several subjects needs a React key per subject.
 */
export function useDraft<T>(key: string, empty: T) {
  const storageKey = `orghub.draft.${key}`;
  const [draft, setDraft] = useState<T>(() => {
    const saved = sessionStorage.getItem(storageKey);
    return saved ? JSON.parse(saved) : empty;
  });
  const change = (next: T) => {
    setDraft(next);
    sessionStorage.setItem(storageKey, JSON.stringify(next));
  };
  const discard = () => {
    setDraft(empty);
    sessionStorage.removeItem(storageKey);
  };
  return [draft, change, discard] as const;
}
