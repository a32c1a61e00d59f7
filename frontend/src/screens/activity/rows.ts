import type { Change } from "../../api/types.gen";
import { describeChange, isRollUp, isUndoable, leadIn } from "../../entity/changes";
import { nameOf } from "../../entity/kinds";
import { formatDay } from "../../lib/time";
import type { Row } from "../../ui/List";

export type ChangeItem = Row & { change: Change; undoable: boolean };
export type ActivityItem = ChangeItem | (Row & { heading: string });

/** Changes, newest first, under a heading for each day. Only an entity's latest change can be undone. */
export function activityRows(changes: Change[], filter: string, now: number, rollUps: boolean) {
  const words = filter.toLowerCase().split(/\s+/);
  const rows: ActivityItem[] = [];
  const changedSince = new Set<string>();
  let lastDay = "";

  for (const change of changes) {
    const undoable = isUndoable(change) && !changedSince.has(change.entity_id);
    changedSince.add(change.entity_id);
    if (!rollUps && isRollUp(change)) continue;

    const sentence = describeChange(change);
    const text =
      `${nameOf(change.actor.name)} ${leadIn(sentence)} #${change.number ?? ""} ${change.title} ${sentence.rest ?? ""}`.toLowerCase();
    if (!words.every((word) => text.includes(word))) continue;

    const at = new Date(change.at);
    const day = at.toDateString();
    if (day !== lastDay) {
      const heading = day === new Date(now).toDateString() ? "Today" : formatDay(at, now);
      rows.push({ key: day, height: 30, heading });
    }
    lastDay = day;
    rows.push({ key: String(change.seq), entityId: change.entity_id, height: 34, change, undoable });
  }
  return rows;
}
