import { useEffect, useId, useLayoutEffect, useMemo, useRef } from "react";
import type { Entity } from "../api/types.gen";
import { createStore } from "../lib/store";

/** As much of an entity as it takes to offer and report an edit. */
export type Subject = Pick<Entity, "id" | "type" | "title" | "status" | "number" | "pinned" | "archived">;

const tickedIds = createStore<ReadonlySet<string>>(new Set());

/** By list, the ticked rows that it has. So what a filter hides is never acted on. */
export const selection = createStore<Record<string, Subject[]>>({});

/** The row at the cursor, and the entity in the pane. */
export const pointedAt = createStore<Subject | undefined>(undefined);
export const opened = createStore<Subject | undefined>(undefined);

export const clearSelection = () => tickedIds.set(new Set());

/** Ends the selection when the screen is left. */
export const useSelectionScope = () => useEffect(() => clearSelection, []);

/** Puts a subject in a store for as long as it is given. */
export function useSubject(store: typeof opened, subject: Subject | undefined) {
  useLayoutEffect(() => {
    if (!subject) return;
    store.set(subject);
    return () => store.set(undefined);
  }, [store, subject]);
}

/** Ticks a list's rows, by index. `subjectOf` must not change between renders. */
export function useSelection<R>(rows: R[], subjectOf: ((row: R) => Subject | undefined) | undefined) {
  const list = useId();
  const ticked = tickedIds.useValue();
  const subjects = useMemo(() => (subjectOf ? rows.map(subjectOf) : []), [rows, subjectOf]);
  // A range is laid over what was ticked when it began, so it can shrink again.
  const range = useRef<{ from?: string; over: ReadonlySet<string>; last: ReadonlySet<string> }>(undefined);

  useLayoutEffect(() => {
    const own = subjects.flatMap((subject) => (subject && ticked.has(subject.id) ? subject : []));
    if (own.length === 0) return;
    selection.set({ ...selection.get(), [list]: own });
    return () => {
      const { [list]: _, ...others } = selection.get();
      selection.set(others);
    };
  }, [list, subjects, ticked]);

  const idsOf = (some: typeof subjects) => new Set(some.flatMap((subject) => subject?.id ?? []));

  return {
    subjects,
    ticked,
    all: () => tickedIds.set(ticked.union(idsOf(subjects))),

    toggle(index: number) {
      const last = ticked.symmetricDifference(idsOf([subjects[index]]));
      range.current = { from: subjects[index]?.id, over: last, last };
      tickedIds.set(last);
    },

    /** Ticks from where the range began, or else from the cursor, to a row. */
    extend(cursor: number, to: number) {
      const going = range.current?.last === ticked ? range.current : undefined;
      const began = going?.from ? subjects.findIndex((subject) => subject?.id === going.from) : -1;
      const from = began < 0 ? cursor : began;
      const over = going?.over ?? ticked;
      const last = over.union(idsOf(subjects.slice(Math.min(from, to), Math.max(from, to) + 1)));
      range.current = { from: subjects[from]?.id, over, last };
      tickedIds.set(last);
    },

    endRange() {
      range.current = undefined;
    },
  };
}
