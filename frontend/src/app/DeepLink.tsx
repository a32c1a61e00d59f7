import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { useLocation } from "wouter";
import { call, hasStatus } from "../api/client";
import { switchWorkspace } from "../api/workspace";
import { isWork } from "../entity/kinds";
import type { Subject } from "../ui/selection";
import { Pending } from "../ui/states";

/** Sends the link that agents hand out on to the entity's own workspace and screen. */
export function DeepLink({ id }: { id: string }) {
  const [, navigate] = useLocation();
  const { data: entity, error } = useQuery({
    queryKey: ["find", id],
    queryFn: () => findAnywhere(id),
    gcTime: 0,
  });
  useEffect(() => {
    if (!entity) return;
    navigate(pathTo(entity), { replace: true });
    switchWorkspace(entity.workspace_id);
  }, [entity, navigate]);
  return <Pending error={error} />;
}

/** Opens an entity on the screen where it belongs. */
export const pathTo = (entity: Subject) => `${homeOf(entity)}?open=${entity.id}`;

function homeOf(entity: Subject) {
  if (entity.type === "decision" && entity.status === "pending") return "/inbox/";
  if (entity.type === "run") return "/runs/";
  if (entity.type === "agent") return "/team/";
  return isWork(entity.type) ? "/work/" : "/memory/";
}

async function findAnywhere(id: string) {
  const { items: workspaces } = await call("workspace.list", { limit: 500 });
  for (const workspace of workspaces) {
    try {
      return await call("entity.get", { id, workspace_id: workspace.id });
    } catch (error) {
      if (!hasStatus(error, 404)) throw error;
    }
  }
  throw new Error(
    "This link leads to nothing in this hub. Check that it was copied whole, or search Memory.",
  );
}
