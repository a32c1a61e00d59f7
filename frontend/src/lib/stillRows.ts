export type Keyed = { key: string };

/** The rows on screen when the pointer came to rest on the one at `index`. */
export type Hold<Row> = { rows: Row[]; index: number };

/**
 * Applies fresh rows without moving the row under the pointer. Rows down to it keep their places
 * and get fresh contents; new rows that belong above it wait until the hold ends.
 */
export function stillRows<Row extends Keyed>(fresh: Row[], hold: Hold<Row> | undefined) {
  if (!hold || hold.rows === fresh) return { rows: fresh, waiting: 0 };

  const freshByKey = new Map(fresh.map((row) => [row.key, row]));
  const held = hold.rows.slice(0, hold.index + 1).map((row) => freshByKey.get(row.key) ?? row);
  const heldKeys = new Set(held.map((row) => row.key));
  const shownKeys = new Set(hold.rows.map((row) => row.key));
  const lastHeld = fresh.findLastIndex((row) => heldKeys.has(row.key));

  const movable = fresh.filter((row) => !heldKeys.has(row.key));
  const waiting = new Set(fresh.filter((row, index) => index < lastHeld && !shownKeys.has(row.key)));
  return { rows: [...held, ...movable.filter((row) => !waiting.has(row))], waiting: waiting.size };
}
