import type { Output } from "../api/client";
import type { Entity } from "../api/types.gen";
import { labelOf } from "../entity/kinds";
import type { Choice } from "../ui/Select";

export type RunView = Output<"run.get">;
export type Job = NonNullable<Entity["run"]>;
export type Queue = Output<"queue.list">;
export type QueueItem = Queue["items"][number];
export type Scheduler = Output<"dispatch.status">;
export type Account = Output<"spend.report">["days"][number];

export const isLive = ({ status }: Entity) => status === "queued" || status === "running";

const runtimeNames: Record<string, string> = {
  claude: "Claude Code",
  codex: "Codex",
  openclaw: "OpenClaw",
  hermes: "Hermes",
};

export const runtimeName = (name: string) => runtimeNames[name] ?? name;

export const runtimeChoices = Object.entries(runtimeNames).map(([value, label]) => ({ value, label }));

export const levelMeanings = {
  manual: "Only your Play starts a run.",
  supervised: "Autopilot does one task of a workstream, then asks whether to carry on.",
  auto: "Autopilot runs until the work is done, blocked or out of budget.",
};

export type Level = keyof typeof levelMeanings;

export const levelChoices: Choice<Level>[] = (["manual", "supervised", "auto"] as const).map((value) => ({
  value,
  label: labelOf(value),
}));

export const triggerNames: Record<Job["trigger"], string> = {
  play: "You, with Play",
  autopilot: "Autopilot",
  agent: "An agent",
  routine: "A routine",
  ticket: "A ticket",
  comment: "A mention or a handoff",
};
