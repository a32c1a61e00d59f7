import type { Entity } from "../api/types.gen";
import { endOfDay, formatDay, useNow } from "../lib/time";
import { RefusedMark } from "../policy/Stops";
import { PriorityIcon } from "./icons";
import { isClosed, nameOf } from "./kinds";
import { ProgressBar } from "./ProgressBar";
import { worstWait } from "./waits";

const waitLabels = {
  dependency: "Waits for other work",
  decision: "Needs your answer",
  blocker: "Has a blocker",
};

/** The small facts at the end of a row or card: why it waits, when it is due and who has it. */
export function Marks({ entity, exceptWait }: { entity: Entity; exceptWait?: boolean }) {
  const now = useNow();
  const open = !isClosed(entity.status);
  const wait = exceptWait ? undefined : worstWait(entity);
  const due = open && entity.due_date ? endOfDay(entity.due_date) : undefined;
  const overdue = due && due.getTime() < now;
  const person = entity.lease?.holder ?? entity.assignee;
  return (
    <>
      {entity.paused && <span className="meta warn">Paused</span>}
      {open && <RefusedMark work={entity} />}
      {wait && <span className={wait.stuck ? "meta bad" : "meta"}>{waitLabels[wait.kind]}</span>}
      {due && (
        <span className={overdue ? "meta bad" : "meta if-roomy"}>
          {overdue ? "Overdue" : `Due ${formatDay(due, now)}`}
        </span>
      )}
      {person && <span className="meta clip person">{nameOf(person)}</span>}
      {open && <PriorityIcon priority={entity.priority} />}
      <ProgressBar progress={entity.progress} />
    </>
  );
}
