import type { Output } from "../api/client";
import type { Entity } from "../api/types.gen";

export type Ruling = Output<"policy.verdicts">["items"][number];
export type Verdict = Ruling["verdict"];
export type Step = NonNullable<Verdict["steps"]>[number];
export type Facts = Ruling["input"];

export const builtIn = "built-in";

export const shortHash = (hash: string) => hash.slice(0, 8);

export function formatMicros(micros: number) {
  return micros < 1000 ? `${micros} µs` : `${(micros / 1000).toFixed(1)} ms`;
}

/** What the policies were asked, in a word or two. */
export function questionOf({ kind, moment, via }: Facts) {
  if (kind === "routing") return "Routing";
  if (kind === "automation_level") return "Automation";
  if (moment === "complete") return "Mark done";
  return via === "run" ? "Start a run" : "Claim";
}

/** The tier, runtime, model and level that an answer sets. */
export function settingsOf({ tier, runtime, model, level }: Step["output"]) {
  return [tier, runtime, model, level].filter(Boolean).join(" · ");
}

export const isRaisedByPolicy = ({ decision }: Entity) =>
  decision?.kind === "start" || decision?.kind === "complete";

/** The words between a module and the work it stopped. */
export function stopped(who: string | undefined, moment: string | undefined) {
  const name = who === "owner" ? "you" : who || "an agent";
  return `stopped ${name} from ${moment === "complete" ? "completing" : "starting"}`;
}

/** Each fact under its name in the ABI, which is what a policy's author looks for. */
export function flatten(value: unknown, path = ""): [path: string, value: string][] {
  if (typeof value !== "object" || value === null) return [[path, String(value)]];
  if (Array.isArray(value) && typeof value[0] === "string") return [[path, value.join(", ")]];
  return Object.entries(value).flatMap(([name, inner]) => flatten(inner, path ? `${path}.${name}` : name));
}
