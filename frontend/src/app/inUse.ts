import { useQuery } from "@tanstack/react-query";
import { call } from "../api/client";
import { liveKey } from "../api/queries";
import type { Type } from "../api/types.gen";

/** Whether a list has anything in it. Once it has, it is not read again. */
function useAny(name: string, list: (signal: AbortSignal) => Promise<{ items: unknown[] }>) {
  const { data } = useQuery({
    queryKey: [...liveKey, "any", name],
    queryFn: async ({ signal }) => (await list(signal)).items.length > 0,
    enabled: ({ state }) => !state.data,
  });
  return data ?? false;
}

const useAnyOf = (...types: Type[]) =>
  useAny(types.join(), (signal) => call("entity.list", { types, brief: true, limit: 1 }, signal));

export const useHasProjects = () => useAny("project", (signal) => call("project.list", { limit: 1 }, signal));
export const useHasRuns = () => useAnyOf("run", "routine");
export const useHasTeam = () => useAnyOf("agent");
export const useHasPolicies = () => useAnyOf("policy", "refusal");
