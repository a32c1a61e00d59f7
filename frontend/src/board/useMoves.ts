import { useMemo, useRef, useState } from "react";
import { call, messageOf } from "../api/client";
import type { Entity } from "../api/types.gen";
import { moveToStatus } from "../entity/BlockDialog";
import { labelOf } from "../entity/kinds";
import { releaseRows } from "../ui/List";
import { toast } from "../ui/toast";
import { type Column, locate, type Move, withMove } from "./moves";

/**
 * Shows a move at once, and takes it back if the hub refuses it. Moves are sent one by one, since each
 * names its neighbour.
 */
export function useMoves(stored: Column[], onMoved: (task: Entity) => unknown) {
  const [pending, setPending] = useState<Move[]>([]);
  const [news, setNews] = useState("");
  const [followed, follow] = useState<{ key: string }>();
  const queue = useRef(Promise.resolve());
  const columns = useMemo(() => pending.reduce(withMove, stored), [stored, pending]);

  async function send(move: Move) {
    const { task, status, before, after } = move;
    try {
      const moved = await call("task.move", { id: task.id, status, before, after });
      if (moved.status !== status) {
        toast(`#${task.number} went to ${labelOf(moved.status)} instead. Open it to see why.`, {
          failed: true,
        });
      }
      await onMoved(moved);
    } catch (error) {
      setNews("");
      toast(`#${task.number} was not moved: ${messageOf(error)}`, { failed: true });
      follow((last) => (last?.key === task.id ? { ...last } : last));
    }
    setPending((moves) => moves.filter((other) => other !== move));
    releaseRows();
  }

  function move(move: Move) {
    const { task, status } = move;
    if (status === "blocked" && task.status !== status) return moveToStatus(task, status);
    const [from, to] = [columns, withMove(columns, move)].map((board) => locate(board, task.id));
    if (!to || (from?.column.status === status && from.index === to.index)) return;

    setPending((moves) => [...moves, move]);
    setNews(`#${task.number} moved to ${labelOf(status)}, ${to.index + 1} of ${to.column.count}`);
    follow({ key: task.id });
    releaseRows();
    queue.current = queue.current.then(() => send(move));
  }

  return { columns, move, news, followed };
}
