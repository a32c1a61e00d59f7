import { Rocket } from "lucide-react";
import { call } from "../../api/client";
import { useRefresh } from "../../api/queries";
import { useSubmit } from "../../api/useSubmit";
import { DecisionForm } from "../../entity/Decision";
import { EntityLink } from "../../entity/EntityLink";
import { Marks } from "../../entity/Marks";
import { formatExact } from "../../lib/time";
import { count } from "../../lib/words";
import { formatUSD } from "../../run/usage";
import { Button } from "../../ui/Button";
import { Markdown } from "../../ui/Markdown";
import { Problem } from "../../ui/states";
import type { Overview } from "./project";

/** Launch, then the request while it is being answered, then the proposal. */
export function NextVersion({ overview }: { overview: Overview }) {
  const { proposal, asking } = overview;
  return (
    <section className="card stack" aria-label="Next version">
      {proposal ? (
        <Proposal key={proposal.decision.id} {...proposal} />
      ) : asking ? (
        <>
          <h3>{asking.assignee} has been asked for the next version</h3>
          <div>
            <EntityLink entity={asking}>
              <span className="inline fixed trailing">
                <Marks entity={asking} />
              </span>
            </EntityLink>
          </div>
        </>
      ) : (
        <Launch overview={overview} />
      )}
    </section>
  );
}

function Launch({ overview: { project, budget, run_usd, next_proposal_at } }: { overview: Overview }) {
  const { submit, busy, error } = useSubmit();
  const refresh = useRefresh();
  const devOwner = project.project?.dev_owner;
  const obstacle =
    (budget === 0 && "A project in sunset takes no proposals.") ||
    (!devOwner && "Choose a dev owner below, who will propose it.");
  const launch = () =>
    submit(async () => {
      await call("project.launch", { id: project.id });
      await refresh();
    });
  return (
    <>
      <div className="inline">
        <div className="grow">
          <h3>Next version</h3>
          <p className="faint reason">
            {obstacle ||
              `Launch asks ${devOwner} to propose up to ${count(budget, "ticket")}, in a run of at most ${formatUSD(run_usd)}. Nothing is built until you approve.`}
            {next_proposal_at && ` The cadence next asks on ${formatExact(new Date(next_proposal_at))}.`}
          </p>
        </div>
        <Button look="primary" icon={Rocket} disabled={busy || Boolean(obstacle)} onClick={launch}>
          Launch
        </Button>
      </div>
      {error && <Problem message={error} />}
    </>
  );
}

function Proposal({ decision, plan }: NonNullable<Overview["proposal"]>) {
  return (
    <>
      <h3 className="reason" dir="auto">
        Proposed: v{plan.version} {plan.title}
      </h3>
      {plan.rationale && <Markdown text={plan.rationale} />}
      <ul className="plan" aria-label="Proposed tickets">
        {plan.tasks.map(({ title, kind, impact, effort }) => (
          <li key={title} className="inline">
            <span className="grow reason" dir="auto">
              {title}
            </span>
            <span className="meta clip">
              {[kind, impact && `impact: ${impact}`, effort && `effort: ${effort}`]
                .filter(Boolean)
                .join(" · ")}
            </span>
          </li>
        ))}
      </ul>
      <DecisionForm decision={decision} />
    </>
  );
}
