import { useEffect } from "react";
import { workspaceId } from "../../api/workspace";
import { createStore } from "../../lib/store";

/** A time in which nobody looked at a workspace. It is fixed, so that its digest holds still. */
export type Absence = { since: number; until: number; shown?: boolean };

type Record = { lookedAt: number; absence?: Absence };

const shortest = 15 * 60_000;
const firstLookBack = 24 * 3_600_000;
const noteMillis = 10_000;

export const absence = createStore<Absence | undefined>(undefined);

function change(next: (record: Record) => Record) {
  const storageKey = `orghub.looked.${workspaceId.get()}`;
  const saved = localStorage.getItem(storageKey);
  const record = next(saved ? JSON.parse(saved) : { lookedAt: Date.now() - firstLookBack });
  localStorage.setItem(storageKey, JSON.stringify(record));
  if (JSON.stringify(record.absence) !== JSON.stringify(absence.get())) absence.set(record.absence);
}

/** After a long gap a new absence replaces the last, or joins it if that was never shown. */
export function afterLook({ lookedAt, absence }: Record, now: number): Record {
  if (now - lookedAt < shortest) return { lookedAt: now, absence };
  return {
    lookedAt: now,
    absence: { since: absence && !absence.shown ? absence.since : lookedAt, until: now },
  };
}

export const markShown = () =>
  change(({ lookedAt, absence }) => ({ lookedAt, absence: absence && { ...absence, shown: true } }));

export const dismissAbsence = () => change(({ lookedAt }) => ({ lookedAt }));

/** Notes when the owner is at the window, by their input alone, so that an idle page does nothing. */
export function useAttention() {
  useEffect(() => {
    let notedAt = 0;
    function look() {
      if (document.hidden || Date.now() - notedAt < noteMillis) return;
      notedAt = Date.now();
      change((record) => afterLook(record, notedAt));
    }
    look();
    const listening = new AbortController();
    for (const event of ["focus", "visibilitychange", "keydown", "pointermove", "wheel"]) {
      window.addEventListener(event, look, { signal: listening.signal, passive: true });
    }
    return () => {
      listening.abort();
      absence.set(undefined);
    };
  }, []);
}
