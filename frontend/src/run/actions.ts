import { call, type Input } from "../api/client";
import { count } from "../lib/words";
import { toast } from "../ui/toast";

export async function play(ids: string[], how: Omit<Input<"run.play">, "ids"> = {}) {
  const { runs, left_out } = await call("run.play", { ids, ...how });
  const rest = left_out > 0 ? `, and left ${left_out} for the next Play` : "";
  toast(runs.length > 0 ? `Queued ${count(runs.length, "run")}${rest}` : "Nothing here is left to run");
}

export type Control = Input<"run.control">["action"];

const outcomes: Record<Control, string> = {
  pause: "Paused",
  resume: "Resumed",
  cancel: "Cancelled",
  retry: "Queued again",
};

export async function control(id: string, action: Control) {
  await call("run.control", { id, action });
  toast(outcomes[action]);
}
