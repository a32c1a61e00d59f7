import type { Output } from "../../api/client";
import type { Entity } from "../../api/types.gen";
import { byUrgency, matcher } from "../../entity/kinds";
import type { Holdup } from "../../entity/waits";
import { runLineHeight } from "../../run/RunLine";
import type { RunView } from "../../run/runs";
import type { Row } from "../../ui/List";

type Stuck = Output<"work.stuck">["items"][number];
type Entry = { entity: Entity; waits?: Holdup[] };

export type InboxItem = Row &
  (Entry | { past: Entity } | { view: RunView } | { heading: string; count: string | number });

/** Runs under way, oldest first, which follow what needs the owner. */
export function runningRows(running: RunView[], filter: string): InboxItem[] {
  const matches = matcher(filter);
  const rows = running
    .filter(({ task }) => matches(task))
    .map((view) => ({ key: view.run.id, entityId: view.run.id, height: runLineHeight, view }))
    .reverse();
  return headed("Live runs", rows);
}

const headed = (heading: string, rows: InboxItem[], count: string | number = rows.length): InboxItem[] =>
  rows.length > 0 ? [{ key: heading, height: 30, heading, count }, ...rows] : [];

/** Decisions, then blocked work. Work that waits only for a listed decision is not listed twice. */
export function inboxRows(decisions: Entity[], stuck: Stuck[], filter: string): InboxItem[] {
  const matches = matcher(filter);
  const needsMoreThanAnAnswer = ({ waits }: Stuck) =>
    waits.length === 0 || waits.some((holdup) => holdup.stuck && holdup.entity.status !== "pending");

  const section = (heading: string, entries: Entry[]): InboxItem[] => {
    const rows = entries
      .filter(({ entity }) => matches(entity))
      .sort((a, b) => byUrgency(a.entity, b.entity))
      .map((entry) => ({ ...entry, key: entry.entity.id, entityId: entry.entity.id, height: 58 }));
    return headed(heading, rows);
  };
  return [
    ...section(
      "Decisions",
      decisions.map((entity) => ({ entity })),
    ),
    ...section("Blocked work", stuck.filter(needsMoreThanAnAnswer)),
  ];
}

/** The items of the digest, under a heading for each kind. */
export function awayRows(
  piles: { heading: string; figure: string; count: number; items: Entity[] }[],
  filter: string,
) {
  return piles.flatMap(({ heading, figure, count, items }) => {
    const rows = items
      .filter(matcher(filter))
      .map((past) => ({ key: past.id, entityId: past.id, height: 34, past }));
    return headed(heading, rows, count > items.length ? `the latest ${items.length} of ${figure}` : figure);
  });
}
