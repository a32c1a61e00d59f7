import { useLive } from "../api/queries";
import { isLive, type QueueItem, type RunView } from "./runs";

// Waiting reasons, live usage and output make no entry in the log, so they are polled while they can change.
export const liveMillis = 1000;

const whileAnyLive = ({ items }: { items: RunView[] }) => items.some(({ run }) => isLive(run)) && liveMillis;

export const useRun = (id: string) =>
  useLive("run.get", { id }, { pollMillis: ({ run }) => isLive(run) && liveMillis });

export const useRunning = () =>
  useLive("run.list", { statuses: ["running"], limit: 200 }, { pollMillis: whileAnyLive });

export const useRunsOf = (task_id: string) =>
  useLive("run.list", { task_id, limit: 10 }, { pollMillis: whileAnyLive });

// The rest of Next Up waits for a Play, which the log tells of.
const mayStart = ({ run, level }: QueueItem) => run !== undefined || level !== "manual";

export const useQueue = (limit: number) =>
  useLive("queue.list", { limit }, { pollMillis: ({ items }) => items.some(mayStart) && liveMillis });

/** A stop from the command line, or a run in another workspace, does not move this workspace's log. */
export const useScheduler = () => useLive("dispatch.status", {}, { pollMillis: 5000 });

export const useRepositories = () => useLive("entity.list", { type: "repository", brief: true, limit: 500 });
