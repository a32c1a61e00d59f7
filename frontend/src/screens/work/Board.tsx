import { type DragEvent, useEffect, useMemo, useRef, useState } from "react";
import type { Entity, Status } from "../../api/types.gen";
import type { WorkIndex } from "../../api/work";
import { archive } from "../../entity/actions";
import { moveToStatus } from "../../entity/BlockDialog";
import { StatusIcon } from "../../entity/icons";
import { byUrgency, labelOf, titleOf, workStatuses } from "../../entity/kinds";
import { useKeys } from "../../lib/keys";
import { openEntity, useOpenId } from "../../lib/url";
import { List, type Row } from "../../ui/List";
import { Marks } from "./Marks";

type CardRow = Row & { task: Entity };
type Column = { status: Status; cards: CardRow[] };

const dragType = "application/x-orghub-task";
const shownOnlyIfUsed: Status[] = ["planning", "cancelled"];

function columnsOf(tasks: Entity[]): Column[] {
  const cards = tasks.sort(byUrgency).map((task) => ({ key: task.id, entityId: task.id, height: 104, task }));
  const byStatus = Map.groupBy(cards, (card) => card.task.status);
  return workStatuses
    .map((status) => ({ status, cards: byStatus.get(status) ?? [] }))
    .filter(({ status, cards }) => cards.length > 0 || !shownOnlyIfUsed.includes(status));
}

/** Tasks by status. Groups are left out, as their status follows from their tasks. */
export function Board({ work, matches }: { work: WorkIndex; matches: (entity: Entity) => boolean }) {
  const columns = useMemo(
    () => columnsOf([...work.values()].filter((entity) => entity.type === "task" && matches(entity))),
    [work, matches],
  );
  const openId = useOpenId();
  const [chosen, setChosen] = useState<Status>();

  const filled = columns.filter(({ cards }) => cards.length > 0);
  const active =
    filled.find(({ cards }) => cards.some((card) => card.key === openId)) ??
    filled.find(({ status }) => status === chosen) ??
    filled[0];
  if (active && active.status !== chosen) setChosen(active.status);

  const step = (by: number) => () => {
    const next = active && filled[filled.indexOf(active) + by];
    if (!next) return;
    setChosen(next.status);
    if (openId) openEntity(next.cards[0]?.key ?? "", { replace: true });
  };
  useKeys({ h: step(-1), ArrowLeft: step(-1), l: step(1), ArrowRight: step(1) });

  return (
    <div className="board">
      {columns.map((column) => (
        <BoardColumn key={column.status} column={column} work={work} active={column === active} />
      ))}
    </div>
  );
}

function BoardColumn({
  column: { status, cards },
  work,
  active,
}: {
  column: Column;
  work: WorkIndex;
  active: boolean;
}) {
  const element = useRef<HTMLElement>(null);
  const [targeted, setTargeted] = useState(false);

  useEffect(() => {
    if (active) element.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [active]);

  function offerDrop(event: DragEvent) {
    if (!event.dataTransfer.types.includes(dragType)) return;
    event.preventDefault();
    setTargeted(true);
  }

  function drop(event: DragEvent) {
    event.preventDefault();
    setTargeted(false);
    const task = work.get(event.dataTransfer.getData(dragType));
    if (task) moveToStatus(task, status);
  }

  return (
    <section
      ref={element}
      className={targeted ? "column targeted" : "column"}
      aria-label={labelOf(status)}
      onDragOver={offerDrop}
      onDragLeave={() => setTargeted(false)}
      onDrop={drop}
    >
      <h2 className="inline">
        <span aria-hidden>
          <StatusIcon status={status} />
        </span>
        {labelOf(status)} <span className="meta">{cards.length.toLocaleString()}</span>
      </h2>
      {cards.length > 0 && (
        <List
          label={`Tasks: ${labelOf(status)}`}
          rows={cards}
          active={active}
          keys={({ task }) => ({ x: () => archive(task) })}
        >
          {({ task }) => <Card task={task} parent={work.get(task.parent_id ?? "")} />}
        </List>
      )}
    </section>
  );
}

function Card({ task, parent }: { task: Entity; parent: Entity | undefined }) {
  return (
    <article
      className="task-card"
      draggable
      onDragStart={(event) => event.dataTransfer.setData(dragType, task.id)}
    >
      <p className="meta clip">
        #{task.number} {parent && `· ${titleOf(parent)}`}
      </p>
      <p className="task-card-title" dir="auto" title={task.title}>
        {titleOf(task)}
      </p>
      <div className="inline">
        <Marks entity={task} />
      </div>
    </article>
  );
}
