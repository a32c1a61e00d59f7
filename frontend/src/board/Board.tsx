import "./board.css";
import { useState } from "react";
import type { Entity, Status } from "../api/types.gen";
import { type Actions, useActions, useKeys } from "../lib/keys";
import { openEntity, useOpenId } from "../lib/url";
import { BoardColumn } from "./BoardColumn";
import { Card, type Namer } from "./Card";
import { type Column, locate, type Move, placeAt } from "./moves";
import { useMoves } from "./useMoves";

type Props = {
  columns: Column[];
  /** Brings `columns` up to date with a move that the hub has stored. */
  onMoved: (move: Move) => void;
  /** Names what a task is part of or waits for. */
  name: Namer;
  /** Whether a task's version has yet to start. */
  isHeld: (task: Entity) => boolean;
  /** The columns are in the hub's order, so a card can be given a place in one. */
  ordered?: boolean;
  add?: (title: string, status: Status) => Promise<unknown>;
};

/** Tasks by status, moved by dragging or by keys. */
export function Board({ columns: stored, onMoved, name, isHeld, ordered, add }: Props) {
  const { columns, move, news, followed } = useMoves(stored, onMoved);
  const openId = useOpenId();
  const [chosen, setChosen] = useState({ status: columns[0]?.status, followed });
  const [adding, setAdding] = useState<Status>();

  const filled = columns.filter(({ tasks }) => tasks.length > 0);
  const followedColumn = filled.find(({ status }) => status === followed?.status);
  const active =
    (followed !== chosen.followed ? followedColumn : undefined) ??
    locate(columns, openId)?.column ??
    filled.find(({ status }) => status === chosen.status) ??
    filled[0];
  if (active?.status !== chosen.status || followed !== chosen.followed) {
    setChosen({ status: active?.status, followed });
  }

  const step = (by: number) => () => {
    const next = active && filled[filled.indexOf(active) + by];
    if (!next) return;
    setChosen({ status: next.status, followed });
    if (openId) openEntity(next.tasks[0]?.id ?? "", { replace: true });
  };
  useKeys({
    h: step(-1),
    ArrowLeft: step(-1),
    l: step(1),
    ArrowRight: step(1),
  });
  useActions("This screen", [add && { label: "Add a ticket", key: "a", run: () => setAdding("todo") }]);

  function actions(column: Column, task: Entity): Actions {
    const index = column.tasks.indexOf(task);
    const to = (target: Column | undefined, index: number) => () =>
      target && move({ task, status: target.status, ...(ordered && placeAt(target, task, index)) });
    // Blocked asks for a reason, so it has a key of its own and does not stand in the way of Done.
    const flow = columns.filter((other) => other.status !== "blocked" || other === column);
    const beside = (by: number) => to(flow[flow.indexOf(column) + by], index);
    return [
      { label: "Move the card left", key: "H", run: beside(-1) },
      { label: "Move the card right", key: "L", run: beside(1) },
      ordered && { label: "Move the card up", key: "K", run: to(column, index - 1) },
      ordered && { label: "Move the card down", key: "J", run: to(column, index + 1) },
      ordered && { label: "Move the card to the top", key: "T", run: to(column, 0) },
      ordered && {
        label: "Move the card to the bottom",
        key: "B",
        run: () => move({ task, status: column.status }),
      },
      task.status !== "blocked" && {
        label: "Mark it blocked…",
        key: "b",
        run: () => move({ task, status: "blocked" }),
      },
    ];
  }

  return (
    <div className="board">
      {columns.map((column) => (
        <BoardColumn
          key={column.status}
          column={column}
          active={column === active}
          ordered={ordered}
          goTo={column === followedColumn ? followed : undefined}
          card={(task, target) => <Card task={task} name={name} held={isHeld(task)} target={target} />}
          actions={(task) => actions(column, task)}
          onDrop={(id, place) => {
            const task = locate(columns, id)?.task;
            const stays = task?.status === column.status && !ordered;
            if (!task || stays || [place.before, place.after].includes(id)) return;
            move({ task, status: column.status, ...place });
          }}
          quickAdd={
            add && {
              shown: adding === column.status,
              show: (shown) => setAdding(shown ? column.status : undefined),
              add: (title) => add(title, column.status),
            }
          }
        />
      ))}
      <p className="unseen" role="status">
        {news}
      </p>
    </div>
  );
}
