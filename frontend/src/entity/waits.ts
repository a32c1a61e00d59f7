import type { Output } from "../api/client";
import type { Entity } from "../api/types.gen";
import { isClosed, titleOf } from "./kinds";

export type Holdup = Output<"entity.context">["waits"][number];

/** The words that go before the name of what holds work up. */
export function holdupLead({ kind, stuck, entity }: Holdup) {
  if (kind === "decision") return "Waits for your answer to";
  if (kind === "blocker") return "Blocked by";
  if (!stuck) return "Waits for";
  return `Waits for ${entity.archived ? "archived" : entity.status} work`;
}

export const describeHoldup = (holdup: Holdup) => `${holdupLead(holdup)} “${titleOf(holdup.entity)}”`;

/** The one wait to show where there is room for no more. */
export const worstWait = ({ status, waits = [] }: Entity) =>
  isClosed(status) ? undefined : (waits.find(({ stuck }) => stuck) ?? waits[0]);
