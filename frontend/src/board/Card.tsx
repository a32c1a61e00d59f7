import type { Entity } from "../api/types.gen";
import { titleOf } from "../entity/kinds";
import { Marks } from "../entity/Marks";
import { worstWait } from "../entity/waits";
import type { Place } from "./moves";

export const dragType = "application/x-orghub-task";

/** Gives the short name of the entity with an id, if it is known. */
export type Namer = (id: string) => string | undefined;

export const shortName = (entity: Entity | undefined) =>
  entity?.number ? `#${entity.number}` : entity?.title;

type Props = { task: Entity; name: Namer; held: boolean; target: Place | undefined };

export function Card({ task, name, held, target }: Props) {
  const edge = target?.before === task.id ? "drop-before" : target?.after === task.id ? "drop-after" : "";
  return (
    <article
      className={`task-card ${edge}`}
      data-id={task.id}
      draggable
      onDragStart={(event) => event.dataTransfer.setData(dragType, task.id)}
    >
      <p className="meta clip">
        {[`#${task.number}`, task.kind, name(task.parent_id ?? "")].filter(Boolean).join(" · ")}
      </p>
      <p className="task-card-title" dir="auto" title={task.title}>
        {titleOf(task)}
      </p>
      <div className="inline">
        {held && task.status === "todo" ? (
          <span className="meta clip obstacle" title="Its version has yet to start">
            Version is held
          </span>
        ) : (
          <Obstacle task={task} name={name} />
        )}
        <Marks entity={task} exceptWait />
      </div>
    </article>
  );
}

function Obstacle({ task, name }: Pick<Props, "task" | "name">) {
  const wait = worstWait(task);
  if (!wait) return null;
  const others = (task.waits?.length ?? 1) - 1;
  const words = {
    dependency: `Waits for ${name(wait.id) ?? "other work"}`,
    decision: "Needs your answer",
    blocker: name(wait.id) ?? "Has a blocker",
  }[wait.kind];
  return (
    <span className={wait.stuck ? "meta clip obstacle bad" : "meta clip obstacle"} title={words}>
      {words}
      {others > 0 && ` +${others}`}
    </span>
  );
}
