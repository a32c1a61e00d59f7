import { useMemo, useState } from "react";
import { call, messageOf } from "../api/client";
import type { Entity, Status } from "../api/types.gen";
import { moveToStatus } from "../entity/BlockDialog";
import { offerUndo } from "../entity/edits";
import { labelOf } from "../entity/kinds";
import { releaseRows } from "../ui/List";
import { inTurn, toast } from "../ui/toast";
import { type Column, locate, type Move, type WorkStatus, withMove } from "./moves";

/**
 * Shows a move at once, and takes it back if the hub refuses it. Moves are sent one by one, since each
 * names its neighbour.
 */
export function useMoves(stored: Column[], onMoved: (move: Move) => void) {
  const [pending, setPending] = useState<Move[]>([]);
  const [news, setNews] = useState("");
  // It names the column too, so that an agent's later move of the card does not take the focus along.
  const [followed, setFollowed] = useState<{ key: string; status: Status }>();
  const columns = useMemo(() => pending.reduce(withMove, stored), [stored, pending]);

  function report({ id, status }: Entity, why: string) {
    setNews("");
    toast(why, { failed: true });
    setFollowed((last) => (last?.key === id ? { key: id, status } : last));
  }

  async function send(move: Move) {
    const { task, status, before, after } = move;
    try {
      const moved = await call("task.move", { id: task.id, status: status as WorkStatus, before, after });
      if (moved.status !== status)
        report(moved, `#${task.number} is ${labelOf(moved.status)} instead. Open it to see why.`);
      else if (moved.revision > task.revision)
        offerUndo(
          `Moved task #${task.number} ${status === task.status ? "within" : "to"} ${labelOf(status)}`,
          [moved.last_change],
        );
      onMoved({ ...move, task: moved, status: moved.status });
    } catch (error) {
      report(task, `#${task.number} was not moved: ${messageOf(error)}`);
    }
    setPending((moves) => moves.filter((other) => other !== move));
    releaseRows();
  }

  function move(move: Move) {
    const { task, status, before, after } = move;
    if (status === "blocked" && task.status !== status) return moveToStatus(task, status);
    const [from, to] = [columns, withMove(columns, move)].map((board) => locate(board, task.id));
    if (!to || (from?.column.status === status && from.index === to.index)) return;

    const place = before || after ? `, ${to.index + 1} of ${to.column.count}` : "";
    setNews(`#${task.number} moved to ${labelOf(status)}${place}`);
    setPending((moves) => [...moves, move]);
    setFollowed({ key: task.id, status });
    releaseRows();
    void inTurn(() => send(move));
  }

  return { columns, move, news, followed };
}
