import { Play, RotateCw } from "lucide-react";
import { Link } from "wouter";
import type { Entity } from "../../api/types.gen";
import { sendThroughPipeline } from "../../entity/actions";
import { EntityLink } from "../../entity/EntityLink";
import { Holdups } from "../../entity/Holdups";
import { isClosed, labelOf } from "../../entity/kinds";
import type { Context } from "../../entity/Pane";
import { Property } from "../../entity/Properties";
import { Section } from "../../entity/Section";
import { Text } from "../../entity/Text";
import { useActions } from "../../lib/keys";
import { play } from "../../run/actions";
import { isLive } from "../../run/runs";
import { Button } from "../../ui/Button";
import { ExternalLink } from "../../ui/ExternalLink";
import { Problem } from "../../ui/states";
import { attempt } from "../../ui/toast";
import { Conversation } from "./Conversation";
import { receiptsOf } from "./phases";
import { Questions } from "./Questions";
import { usePipeline } from "./queries";
import { Receipts, Runs } from "./Records";
import { newsOf, PullLink, StepTag } from "./Standing";
import type { Standing, Ticket } from "./stages";
import { Timeline } from "./Timeline";

/** A ticket, or one of its parts, as the pipeline knows it. */
export function Drawer({ context }: { context: Context }) {
  const { entity, attached } = context;
  const { data, error } = usePipeline(entity.id);
  const standing = data?.items
    .flatMap((ticket): Ticket[] => [ticket, ...(ticket.parts ?? [])])
    .find(({ task }) => task.id === entity.id);
  const asked = new Set(attached.map(({ decision, id }) => decision && id));
  return (
    <div className="details">
      <Text entity={entity} />
      {error && <Problem message={error.message} />}
      {standing && <Summary standing={standing} />}
      <Holdups context={{ ...context, waits: context.waits.filter(({ entity }) => !asked.has(entity.id)) }} />
      <Questions decisions={attached.filter(({ type }) => type === "decision")} />
      {standing?.parts && <Parts parts={standing.parts} />}
      <Runs runs={attached.filter(({ type }) => type === "run")} />
      <Receipts title="Checks" receipts={receiptsOf(attached, "checks")} />
      <Receipts title="Reviews" receipts={receiptsOf(attached, "review")} />
      <Conversation task={entity} comments={attached.filter(({ type }) => type === "comment")} />
      <p className="faint">
        {context.more && "Only its newest records are shown. "}
        <Link className="link" href={`/work/?open=${entity.id}`}>
          Open it in Work
        </Link>{" "}
        for its other fields and its history.
      </p>
    </div>
  );
}

function Summary({ standing }: { standing: Ticket }) {
  const { task, run, github, problem } = standing;
  const { flow } = task;
  const agent = run?.assignee ?? task.assignee;
  return (
    <>
      <div className="card inline">
        <StepTag {...standing} />
        <p className={problem ? "grow reason bad" : "grow reason"} dir="auto">
          {newsOf(standing)}
        </p>
        {run?.status === "queued" && run.run?.trigger !== "play" && <PlayButton task={task} />}
        {hasStopped(standing) && (
          <Button icon={RotateCw} onClick={() => sendThroughPipeline(task)}>
            Take it up again
          </Button>
        )}
      </div>
      <Timeline standing={standing} />
      <dl className="properties editable">
        {task.priority && <Property name="Priority">{labelOf(task.priority)}</Property>}
        {agent && <Property name="Agent">{agent}</Property>}
        {flow?.tracker && task.url && (
          <Property name="Ticket">
            <ExternalLink to={task.url}>{flow.identifier}</ExternalLink>
          </Property>
        )}
        {github && <Property name="Repository">{github}</Property>}
        {flow?.pull_url && (
          <Property name="Pull request">
            <PullLink {...standing} />
          </Property>
        )}
        {flow?.branch && (
          <Property wide name="Branch">
            <code>{flow.branch}</code>
          </Property>
        )}
      </dl>
    </>
  );
}

/** Whether nothing will move it on by itself, as after a cancelled run. */
function hasStopped({ task, run }: Standing) {
  const step = task.flow?.step ?? "";
  if (!run || isLive(run) || isClosed(task.status) || task.paused || task.waits?.length) return false;
  return step === "halted" || (run.status !== "completed" && ["triage", "coding", "review"].includes(step));
}

function PlayButton({ task }: { task: Entity }) {
  const start = () => attempt(() => play([task.id]));
  useActions("This item", [start && { label: "Play", key: "p", run: start }]);
  return (
    <Button look="primary" icon={Play} title="Start it now (p)" onClick={start}>
      Play
    </Button>
  );
}

function Parts({ parts }: { parts: Standing[] }) {
  return (
    <Section title="Parts">
      {parts.map((part) => (
        <div key={part.task.id} className="inline">
          <EntityLink entity={{ ...part.task, title: part.github ?? part.task.title }}>
            <StepTag {...part} />
            <span className={part.problem ? "meta clip bad" : "meta clip"}>{newsOf(part)}</span>
          </EntityLink>
          <PullLink {...part} />
        </div>
      ))}
    </Section>
  );
}
