import { keepPreviousData, useQuery, useQueryClient } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { call, type Input } from "../../api/client";
import { liveKey } from "../../api/queries";
import type { Status } from "../../api/types.gen";
import { locate, type Move, type WorkStatus, withMove } from "../../board/moves";

export type Filter = Pick<Input<"board.list">, "within" | "assignee">;
type Pages = Partial<Record<Status, number>>;

const pageSize = 50;

/** The whole board in one call, then further pages of the columns that have been scrolled. */
async function readBoard(filter: Filter, pages: Pages, signal: AbortSignal) {
  const { columns, holds } = await call("board.list", { ...filter, limit: pageSize }, signal);
  for (const column of columns) {
    for (let page = 1; page < (pages[column.status] ?? 1) && column.next_cursor; page++) {
      const [status, cursor] = [column.status as WorkStatus, column.next_cursor];
      const next = await call("board.list", { ...filter, limit: pageSize, status, cursor }, signal);
      column.items.push(...next.columns.flatMap(({ items }) => items));
      column.next_cursor = next.columns[0]?.next_cursor;
      Object.assign(holds, next.holds);
    }
  }
  return { columns: columns.map(({ items, ...column }) => ({ ...column, tasks: items })), holds };
}

/** A board's columns as far as they have been scrolled, kept current. */
export function useBoard(filter: Filter) {
  const client = useQueryClient();
  const [pages, setPages] = useState<Pages>({});
  const queryKey = [...liveKey, "board.list", filter, pages];
  const { data, error, isPlaceholderData } = useQuery({
    queryKey,
    queryFn: ({ signal }) => readBoard(filter, pages, signal),
    placeholderData: keepPreviousData,
  });
  const columns = useMemo(
    () =>
      data?.columns.map((column) => {
        const loadMore = () => setPages({ ...pages, [column.status]: (pages[column.status] ?? 1) + 1 });
        return { ...column, loadMore: column.next_cursor && !isPlaceholderData ? loadMore : undefined };
      }),
    [data, pages, isPlaceholderData],
  );

  /** Shows a stored move, unless the log has brought it already. */
  function onMoved(move: Move) {
    const board = client.getQueryData<NonNullable<typeof data>>(queryKey);
    const known = board && locate(board.columns, move.task.id)?.task;
    if (known && known.revision < move.task.revision) {
      client.setQueryData(queryKey, { ...board, columns: withMove(board.columns, move) });
    }
  }
  return { columns, holds: data?.holds, error, onMoved };
}
