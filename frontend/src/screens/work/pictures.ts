import type { Entity } from "../../api/types.gen";
import type { WorkIndex } from "../../api/work";
import { byUrgency, isClosed } from "../../entity/kinds";

const childrenIn = (work: WorkIndex) => Map.groupBy(work.values(), ({ parent_id }) => parent_id ?? "");

/** Everything under a piece of work, or with an empty id in the workspace. */
function below(children: Map<string, Entity[]>, id: string) {
  const found = [...(children.get(id) ?? [])];
  for (const entity of found) for (const child of children.get(entity.id) ?? []) found.push(child);
  return found;
}

/** The parts of a bar, in order. A task that only waits for its turn is not stuck. */
export const shares = ["Done", "In review", "In progress", "Stuck", "Waiting", "To do"] as const;
export type Tally = Partial<Record<(typeof shares)[number], number>>;

function shareOf({ status, waits = [] }: Entity): keyof Tally {
  if (status === "blocked") return waits.some(({ stuck }) => stuck) ? "Stuck" : "Waiting";
  if (status === "done") return "Done";
  if (status === "in_review") return "In review";
  return status === "in_progress" ? "In progress" : "To do";
}

function tallyOf(entities: Entity[]) {
  const tally: Tally = {};
  for (const entity of entities) {
    if (entity.status === "cancelled") continue;
    tally[shareOf(entity)] = (tally[shareOf(entity)] ?? 0) + 1;
  }
  return tally;
}

/** How the tasks under a piece of work stand, in all and for each of its direct parts. */
export function progressOf(work: WorkIndex, id: string) {
  const children = childrenIn(work);
  // As in the hub's counts, a subtask counts towards its task and no further.
  const tasksIn = (id: string): Entity[] =>
    (children.get(id) ?? []).flatMap((child) => (child.type === "task" ? child : tasksIn(child.id)));
  const parts = (children.get(id) ?? [])
    .toSorted((a, b) => Number(a.type === "task") - Number(b.type === "task") || a.ordinal - b.ordinal)
    .map((entity) => ({ entity, tally: tallyOf(tasksIn(entity.id)), deeper: children.has(entity.id) }));
  return { whole: tallyOf(tasksIn(id)), parts };
}

export const mostNodes = 60;
const mostEdges = 150;

/** The chains of dependencies that run through a piece of work or its parts, cut to the nearest and open. */
export function chainsOf(work: WorkIndex, id: string) {
  const links = [...work.values()].flatMap((to) =>
    (to.depends_on ?? []).flatMap((first) => {
      const from = work.get(first);
      return from ? { from, to } : [];
    }),
  );
  const [into, outOf] = [Map.groupBy(links, ({ to }) => to), Map.groupBy(links, ({ from }) => from)];
  const seeds = [work.get(id) ?? [], below(childrenIn(work), id)]
    .flat()
    .filter((entity) => into.has(entity) || outOf.has(entity))
    .sort((a, b) => Number(isClosed(a.status)) - Number(isClosed(b.status)) || byUrgency(a, b));

  // Each seed brings its own chains, so that a cut leaves whole ones rather than loose ends.
  const reached = new Set<Entity>();
  const [walkedUp, walkedDown] = [new Set<Entity>(), new Set<Entity>()];
  for (const seed of seeds) {
    const queue = [
      { entity: seed, up: true },
      { entity: seed, up: false },
    ];
    for (const { entity, up } of queue) {
      const walked = up ? walkedUp : walkedDown;
      if (walked.has(entity)) continue;
      walked.add(entity);
      reached.add(entity);
      for (const { from, to } of (up ? into : outOf).get(entity) ?? [])
        queue.push({ entity: up ? from : to, up });
    }
  }
  const nodes = new Set(reached.values().take(mostNodes));
  const edges = links.filter(({ from, to }) => nodes.has(from) && nodes.has(to));
  return {
    nodes: [...nodes],
    edges: edges.slice(0, mostEdges),
    hiddenNodes: reached.size - nodes.size,
    hiddenEdges: Math.max(edges.length - mostEdges, 0),
  };
}
