import { Shield, ShieldQuestion, ShieldX } from "lucide-react";
import { useLive } from "../api/queries";
import type { Entity } from "../api/types.gen";
import { isClosed } from "../entity/kinds";
import { capitalize } from "../lib/words";
import { Age } from "../ui/Age";
import { Problem } from "../ui/states";
import { isRaisedByPolicy, stopped } from "./rulings";
import { WhyButton } from "./Why";

/** The rule that stands in the way of open work, going by its latest verdict. */
export function LatestStop({ work }: { work: Entity }) {
  const { data, error } = useLive("policy.verdicts", { entity_id: work.id, limit: 1 });
  if (error && !data) return <Problem message={error.message} />;
  const ruling = data?.items[0];
  if (!ruling || ruling.waived || isClosed(work.status)) return null;

  const { input, verdict } = ruling;
  const asks = verdict.outcome === "ask" && work.waits?.some(({ kind }) => kind === "decision");
  if (verdict.outcome !== "deny" && !asks) return null;
  return (
    <section className="card stop" aria-label="Stopped by a policy">
      {asks ? <ShieldQuestion className="accent" aria-hidden /> : <ShieldX className="bad" aria-hidden />}
      <div>
        <p>
          <span className="strong">{verdict.module}</span> {stopped(input.actor.name, input.moment)} this
          {asks && " until you approve"} <Age at={input.now} />
        </p>
        <p className="faint" dir="auto">
          {capitalize(verdict.reason ?? "")}
        </p>
      </div>
      <WhyButton id={work.id} />
    </section>
  );
}

/** Marks open work that a policy has refused since it last changed. All rows share the one read. */
export function RefusedMark({ work }: { work: Entity }) {
  const refusals = useLive("entity.list", { type: "refusal", brief: true, limit: 100 }).data?.items;
  const refusal = refusals?.find(({ parent_id }) => parent_id === work.id);
  if (!refusal || refusal.last_change < work.last_change) return null;
  return (
    <span className="meta bad" title={refusal.title}>
      Refused by a policy
    </span>
  );
}

/** Leads from a refusal or a question that a policy raised to the reasoning behind it. */
export function PolicyOrigin({ entity }: { entity: Entity }) {
  const origin = originOf(entity);
  if (!origin || !entity.parent_id) return null;
  return (
    <div className="card inline">
      <Shield className="faint" aria-hidden />
      <p className="grow reason">{origin}</p>
      <WhyButton id={entity.parent_id} />
    </div>
  );
}

function originOf(entity: Entity) {
  const { type, source = "A policy", assignee, kind } = entity;
  if (type === "refusal") return `${source} ${stopped(assignee, kind)} the work.`;
  return isRaisedByPolicy(entity) && `${source} raised this question.`;
}
