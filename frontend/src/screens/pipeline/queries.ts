import { useLive } from "../../api/queries";

/** A step's failure, and why a run is queued, make no entry in the log. */
export const usePipeline = (id?: string) =>
  useLive(
    "pipeline.list",
    { id },
    { pollMillis: ({ items }) => items.some(({ task }) => task.flow?.step !== "over") && 3000 },
  );

/** Whether the pipeline is set up or has a ticket. The settings are the cheaper to read. */
export function useHasPipeline() {
  const repositories = useLive("pipeline.settings", {}).data?.repositories.length;
  const tickets = useLive("pipeline.list", {}, { enabled: repositories === 0 }).data?.items.length;
  return Boolean(repositories || tickets);
}
