import { type QueryClient, useQuery } from "@tanstack/react-query";
import { isWork, workTypes } from "../entity/kinds";
import { call } from "./client";
import type { Change, Entity } from "./types.gen";

/** All unarchived work by id. It is read once and then patched, as ten thousand tasks are slow to read. */
export type WorkIndex = ReadonlyMap<string, Entity>;

const workKey = ["work"];
const mostPatches = 60;

export function useWork() {
  return useQuery({ queryKey: workKey, queryFn: ({ signal }) => readWork(signal), structuralSharing: false });
}

async function readWork(signal: AbortSignal): Promise<WorkIndex> {
  const work = new Map<string, Entity>();
  let cursor: string | undefined;
  do {
    const page = await call("entity.list", { types: workTypes, brief: true, limit: 500, cursor }, signal);
    for (const entity of page.items) work.set(entity.id, entity);
    cursor = page.next_cursor;
  } while (cursor);
  return work;
}

export async function reloadWork(client: QueryClient) {
  await client.cancelQueries({ queryKey: workKey });
  await client.invalidateQueries({ queryKey: workKey });
}

/** Shows the result of the page's own write ahead of the log. */
export function putWork(client: QueryClient, entity: Entity) {
  const work = client.getQueryData<WorkIndex>(workKey);
  const known = work?.get(entity.id);
  if (known && known.revision < entity.revision)
    client.setQueryData(workKey, new Map(work).set(entity.id, entity));
}

export async function patchWork(client: QueryClient, changes: Change[]) {
  const relevant = changes.filter((change) => isWork(change.type));
  if (relevant.length === 0) return;

  const state = client.getQueryState<WorkIndex>(workKey);
  if (!state) return;
  if (!state.data || state.isInvalidated || state.fetchStatus !== "idle") return reloadWork(client);

  const ids = touchedBy(relevant, state.data);
  if (ids.size > mostPatches) return reloadWork(client);

  const work = new Map(state.data);
  for (const entity of await Promise.all([...ids].map((id) => call("entity.get", { id })))) {
    if (entity.archived) work.delete(entity.id);
    else work.set(entity.id, entity);
  }
  client.setQueryData(workKey, work);
}

/** The changed work and its old and new ancestors, whose progress moves without a change of their own. */
function touchedBy(changes: Change[], work: WorkIndex) {
  const ids = new Set(changes.flatMap((change) => [change.entity_id, change.parent_id ?? []].flat()));
  for (const id of ids) {
    const parentId = work.get(id)?.parent_id;
    if (parentId) ids.add(parentId);
  }
  return ids;
}
