import type { Output } from "../../api/client";
import type { Entity } from "../../api/types.gen";
import { byUrgency, matcher } from "../../entity/kinds";
import type { Holdup } from "../../entity/waits";
import { runLineHeight } from "../../run/RunLine";
import type { RunView } from "../../run/runs";
import type { Row } from "../../ui/List";

type Stuck = Output<"work.stuck">["items"][number];
type Entry = { entity: Entity; waits?: Holdup[] };

export type InboxItem = Row & (Entry | { view: RunView } | { heading: string; count: number });

/** Runs under way, oldest first, which follow what needs the owner. */
export function runningRows(running: RunView[], filter: string): InboxItem[] {
  const matches = matcher(filter);
  const rows = running
    .filter(({ task }) => matches(task))
    .map((view) => ({ key: view.run.id, entityId: view.run.id, height: runLineHeight, view }))
    .reverse();
  return headed("Live runs", rows);
}

const headed = (heading: string, rows: InboxItem[]): InboxItem[] =>
  rows.length > 0 ? [{ key: heading, height: 30, heading, count: rows.length }, ...rows] : [];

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
