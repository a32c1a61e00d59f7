import "../work/work.css";
import { ChevronDown, ChevronRight, CircleAlert } from "lucide-react";
import { useMemo } from "react";
import { EntityName } from "../../entity/EntityLink";
import { PriorityIcon, StatusIcon } from "../../entity/icons";
import { isClosed, labelOf } from "../../entity/kinds";
import { setParams, useParam } from "../../lib/url";
import { Age } from "../../ui/Age";
import { List, type Row } from "../../ui/List";
import { RowButton } from "../../ui/RowButton";
import { newsOf, PullLink, StepTag } from "./Standing";
import { leadOf, type Standing, stageOf, stages, type Ticket } from "./stages";
import { Timeline } from "./Timeline";

type TicketRow = Row & { ticket: Ticket };

function rowOf(ticket: Ticket, height: number): TicketRow {
  return { key: ticket.task.id, entityId: ticket.task.id, height, ticket };
}

export function Cards({ tickets }: { tickets: Ticket[] }) {
  const rows = useMemo(() => tickets.map((ticket) => rowOf(ticket, 86)), [tickets]);
  return (
    <List label="Tickets" rows={rows}>
      {({ ticket }) => <Card ticket={ticket} />}
    </List>
  );
}

function Card({ ticket }: { ticket: Ticket }) {
  const { task, parts } = ticket;
  const lead = leadOf(ticket);
  const agent = lead.run?.assignee ?? task.assignee;
  return (
    <div className="row-lines ticket-card">
      <div className="inline strong">
        <StatusIcon status={task.status} />
        <EntityName entity={task} />
        <span className="inline fixed trailing">
          <PriorityIcon priority={task.priority} />
          {task.flow && <Age at={task.flow.since} />}
        </span>
      </div>
      <div className="inline">
        <Progress ticket={ticket} />
        <StepTag {...lead} />
        {(parts ?? [ticket]).map((standing) => (
          <PullLink key={standing.task.id} {...standing} />
        ))}
        {agent && !isClosed(task.status) && <span className="meta clip trailing">{agent}</span>}
      </div>
      <News standing={lead} about={lead === ticket ? undefined : lead.github} />
    </div>
  );
}

function Progress({ ticket }: { ticket: Ticket }) {
  const stage = stageOf(ticket);
  const reached = ticket.task.status === "cancelled" ? 0 : stages.indexOf(stage) + 1;
  const label = reached > 0 ? `Stage ${reached} of ${stages.length}: ${labelOf(stage)}` : "Cancelled";
  return (
    <span className="stage-progress" role="img" aria-label={label} title={label} data-stage={stage}>
      {stages.map((each, index) => (
        <span key={each} data-reached={index < reached} />
      ))}
    </span>
  );
}

function News({ standing, about }: { standing: Standing; about?: string }) {
  const news = newsOf(standing);
  return (
    <div className={standing.problem ? "inline grow news bad" : "inline news faint"}>
      {standing.problem && <CircleAlert aria-hidden />}
      <span className="clip" dir="auto" title={news}>
        {news && about ? `${about}: ${news}` : news}
      </span>
    </div>
  );
}

/** Each ticket above its parts, with their timelines. */
export function ProcessGraph({ tickets }: { tickets: Ticket[] }) {
  const param = useParam("folded");
  const folded = useMemo(() => new Set(param.split(",").filter(Boolean).map(Number)), [param]);
  const rows = useMemo(
    () =>
      tickets.flatMap((ticket): TicketRow[] => {
        const expanded = ticket.parts && !folded.has(ticket.task.number ?? 0);
        const parts = (expanded && ticket.parts) || [];
        return [
          { ...rowOf(ticket, 80), level: 1, expanded },
          ...parts.map((part) => ({ ...rowOf(part, 80), level: 2 })),
        ];
      }),
    [tickets, folded],
  );

  function toggle({ ticket }: TicketRow) {
    const next = folded.symmetricDifference(new Set([ticket.task.number]));
    setParams({ folded: [...next].join(",") }, { replace: true });
  }
  function keys(row: TicketRow) {
    const fold = () => row.expanded === true && toggle(row);
    const unfold = () => row.expanded === false && toggle(row);
    return { h: fold, ArrowLeft: fold, l: unfold, ArrowRight: unfold };
  }
  return (
    <List tree label="Process graph" rows={rows} keys={keys}>
      {(row) => <Process row={row} onToggle={() => toggle(row)} />}
    </List>
  );
}

function Process({ row: { ticket, level, expanded }, onToggle }: { row: TicketRow; onToggle: () => void }) {
  const { task, github, problem } = ticket;
  const isPart = level === 2;
  return (
    <>
      <span className={isPart ? "fold branch" : "fold trunk"}>
        {expanded !== undefined && (
          <RowButton
            icon={expanded ? ChevronDown : ChevronRight}
            label={expanded ? "Fold" : "Unfold"}
            shortcut={expanded ? "h" : "l"}
            onClick={onToggle}
          />
        )}
      </span>
      <div className="row-lines">
        <div className="inline strong">
          <EntityName entity={isPart && github ? { ...task, title: github } : task} />
          <StepTag {...ticket} />
          {problem && <News standing={ticket} />}
          <span className="trailing">
            <PullLink {...ticket} />
          </span>
        </div>
        <Timeline standing={ticket} />
      </div>
    </>
  );
}
