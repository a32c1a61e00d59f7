import type { Input } from "../api/client";
import type { Entity, Status } from "../api/types.gen";

/** The statuses that a task can have. */
export type WorkStatus = Input<"task.move">["status"];

export type Column = {
  status: Status;
  tasks: Entity[];
  /** It may be more than are loaded. */
  count: number;
  /** There are more than were counted. */
  capped?: boolean;
  loadMore?: () => void;
};

/** A place in a column, beside another card. With neither neighbour it is the end. */
export type Place = { before?: string; after?: string };

export type Move = Place & { task: Entity; status: Status };

/** The columns as they will be once the hub has stored a move. Applying it again changes nothing. */
export function withMove<C extends Column>(columns: C[], { task, status, before, after }: Move): C[] {
  return columns.map((column) => {
    let tasks = column.tasks.filter(({ id }) => id !== task.id);
    if (column.status === status) {
      const neighbour = tasks.findIndex(({ id }) => id === (before ?? after));
      const index = neighbour < 0 ? tasks.length : neighbour + (before ? 0 : 1);
      tasks = tasks.toSpliced(index, 0, { ...task, status });
    }
    return { ...column, tasks, count: column.count + tasks.length - column.tasks.length };
  });
}

/** The place that leaves a card at an index of a column, or as near to it as there is. */
export function placeAt({ tasks }: Column, card: Entity, index: number): Place {
  const others = tasks.filter(({ id }) => id !== card.id);
  const next = others[Math.max(index, 0)];
  return next ? { before: next.id } : { after: others.at(-1)?.id };
}

/** Where a card stands among the columns, counting from 0. */
export function locate(columns: Column[], id: string) {
  for (const column of columns) {
    const index = column.tasks.findIndex((task) => task.id === id);
    const task = column.tasks[index];
    if (task) return { column, index, task };
  }
}
