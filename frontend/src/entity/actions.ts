import { call, type Input } from "../api/client";
import type { Entity } from "../api/types.gen";
import { attempt, toast } from "../ui/toast";

export type Edit = Omit<Input<"entity.update">, "id">;

export function update(entity: Entity, edit: Edit) {
  attempt(() => call("entity.update", { id: entity.id, ...edit }));
}

export function archive({ id, type }: Entity, then?: () => void) {
  attempt(async () => {
    await call("entity.archive", { id });
    toast(`Archived the ${type}`, { undo: () => call("entity.restore", { id }) });
    then?.();
  });
}

export function restore({ id }: Entity) {
  attempt(() => call("entity.restore", { id }));
}

export function sendThroughPipeline({ id }: Entity) {
  attempt(async () => {
    await call("pipeline.enter", { id });
    toast("Sent through the pipeline");
  });
}

export const graphPath = (id: string) => `/memory/?view=graph&around=${id}`;

export const projectPath = (id: string) => `/projects/?project=${id}`;
