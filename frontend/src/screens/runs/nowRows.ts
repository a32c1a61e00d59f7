import type { Entity } from "../../api/types.gen";
import type { Queue, QueueItem, RunView } from "../../run/runs";
import type { Row } from "../../ui/List";

export type NowRow = Row &
  (
    | { kind: "heading"; title: string; count: string }
    | { kind: "note"; text: string }
    | { kind: "lane"; lane?: Entity; count: number }
    | { kind: "running"; view: RunView }
    | { kind: "next"; item: QueueItem; slice?: string }
    | { kind: "removed"; task: Entity }
  );

/** The queue by lane, with the lanes in the order of their first tasks. */
const lanesOf = (items: QueueItem[]) => [...Map.groupBy(items, (item) => item.lane?.id ?? "").values()];

/** What is running, then what is meant to, then what has been taken out. */
export function nowRows(running: RunView[], { items, more, removed }: Queue): NowRow[] {
  const rows: NowRow[] = [];
  const heading = (title: string, count: string) =>
    rows.push({ kind: "heading", key: title, height: 30, title, count });
  const note = (text: string) => rows.push({ kind: "note", key: text, height: 40, text });

  heading("In Progress", String(running.length));
  if (running.length === 0) note("Nothing is running.");
  for (const view of running.toReversed()) {
    rows.push({ kind: "running", key: view.run.id, entityId: view.run.id, height: 58, view });
  }

  heading("Next Up", `${items.length}${more ? "+" : ""}`);
  if (items.length === 0) note("Nothing is waiting to start.");
  // Every Play has a slice, but only one of several tasks is worth marking.
  const slices = Map.groupBy([...running, ...items], ({ run }) => run?.run?.slice);
  for (const lane of lanesOf(items)) {
    const group = lane[0]?.lane;
    rows.push({ kind: "lane", key: `lane ${group?.id}`, height: 32, lane: group, count: lane.length });
    for (const item of lane) {
      const name = item.run?.run?.slice;
      const slice = (slices.get(name)?.length ?? 0) > 1 ? name : undefined;
      rows.push({ kind: "next", key: item.task.id, entityId: item.task.id, height: 52, item, slice });
    }
  }
  if (more) note("More tasks follow these.");

  if (removed.length > 0) heading("Removed", String(removed.length));
  for (const task of removed) {
    rows.push({ kind: "removed", key: `removed ${task.id}`, entityId: task.id, height: 36, task });
  }
  return rows;
}

/**
 * The pins that move a task one place, or at the edge of its lane move that lane.
 * Order is kept by pins alone, so all that is ahead of the change gets one.
 */
export function pinsAfterStep(items: QueueItem[], id: string, step: 1 | -1) {
  const lanes = lanesOf(items);
  const laneIndex = lanes.findIndex((lane) => lane.some(({ task }) => task.id === id));
  const lane = lanes[laneIndex] ?? [];
  const index = lane.findIndex(({ task }) => task.id === id);
  const pair = lane[index + step]
    ? [lane[index], lane[index + step]]
    : [lane[0], lanes[laneIndex + step]?.[0]];
  const [raised, passed] = step < 0 ? pair : pair.toReversed();
  if (!raised || !passed) return undefined;

  const at = items.indexOf(passed);
  const pinnedBehind = items.slice(at).filter((item) => item.pinned && item !== raised);
  return [...items.slice(0, at), raised, ...pinnedBehind].map(({ task }) => task.id);
}
