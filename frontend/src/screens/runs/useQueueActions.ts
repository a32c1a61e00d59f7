import { call, type Input } from "../../api/client";
import { useRefresh } from "../../api/queries";
import { count } from "../../lib/words";
import { play } from "../../run/actions";
import type { QueueItem } from "../../run/runs";
import { releaseRows } from "../../ui/List";
import { attempt, toast } from "../../ui/toast";
import { pinsAfterStep } from "./nowRows";

export type QueueActions = ReturnType<typeof useQueueActions>;

/** Changes to Next Up. Its order is not in the log, so each reads it again. */
export function useQueueActions(items: QueueItem[]) {
  const refresh = useRefresh();

  async function show(write: Promise<unknown>) {
    await write;
    await refresh();
    releaseRows();
  }
  const arrange = (action: Input<"queue.arrange">["action"], ids?: string[]) =>
    show(call("queue.arrange", { action, ids }));

  return {
    play: (ids: string[]) => attempt(() => show(play(ids))),
    arrange: (...change: Parameters<typeof arrange>) => attempt(() => arrange(...change)),

    step(id: string, step: 1 | -1) {
      const pins = pinsAfterStep(items, id, step);
      if (pins) attempt(() => arrange("reorder", pins));
    },

    remove(ids: string[]) {
      // Removing cancels a queued run, which restoring alone would not bring back.
      const played = items.filter(({ task, run }) => run?.run?.trigger === "play" && ids.includes(task.id));
      async function undo() {
        await arrange("restore", ids);
        if (played.length > 0) await play(played.map(({ task }) => task.id));
      }
      attempt(async () => {
        await arrange("remove", ids);
        toast(`Removed ${count(ids.length, "task")} from Next Up`, { undo });
      });
    },
  };
}
