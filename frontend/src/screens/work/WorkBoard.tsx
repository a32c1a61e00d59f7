import { useQueryClient } from "@tanstack/react-query";
import { useMemo } from "react";
import type { Entity, Status } from "../../api/types.gen";
import { putWork, type WorkIndex } from "../../api/work";
import { Board } from "../../board/Board";
import { shortName } from "../../board/Card";
import { byUrgency, workStatuses } from "../../entity/kinds";

const shownOnlyIfUsed: Status[] = ["planning", "cancelled"];

function columnsOf(tasks: Entity[]) {
  const byStatus = Map.groupBy(tasks.sort(byUrgency), (task) => task.status);
  return workStatuses
    .map((status) => ({
      status,
      tasks: byStatus.get(status) ?? [],
      count: byStatus.get(status)?.length ?? 0,
    }))
    .filter(({ status, count }) => count > 0 || !shownOnlyIfUsed.includes(status));
}

/** Every task, most urgent first. Groups are left out, as their status follows from their tasks. */
export function WorkBoard({ work, matches }: { work: WorkIndex; matches: (entity: Entity) => boolean }) {
  const client = useQueryClient();
  const columns = useMemo(
    () => columnsOf([...work.values()].filter((entity) => entity.type === "task" && matches(entity))),
    [work, matches],
  );
  return (
    <Board
      columns={columns}
      onMoved={({ task }) => putWork(client, task)}
      isHeld={({ parent_id = "" }) => work.get(parent_id)?.version?.stage === "planned"}
      name={(id) => shortName(work.get(id))}
    />
  );
}
