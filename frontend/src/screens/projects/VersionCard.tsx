import { ArrowDown, ArrowUp, Gauge, Pencil, SquareKanban } from "lucide-react";
import { useEffect, useRef } from "react";
import { Link } from "wouter";
import { call } from "../../api/client";
import { StatusIcon } from "../../entity/icons";
import { formatDay, useNow } from "../../lib/time";
import { urlWith } from "../../lib/url";
import { Button, IconButton } from "../../ui/Button";
import { attempt, toast } from "../../ui/toast";
import { isApproved, isOpen } from "./horizon";
import { type Overview, showView, type VersionView, versionName, versionTitle } from "./project";
import { Tally } from "./Tally";
import { editVersion } from "./VersionForm";

type Props = {
  overview: Overview;
  view: VersionView;
  order: number;
  /** It stands below the horizon. */
  beyond: boolean;
  onApprove: () => void;
  onRevoke: () => void;
  onUp?: () => void;
  onDown?: () => void;
};

const signs = { gte: "≥", lte: "≤", eq: "=" };

export function VersionCard({ overview, view, order, beyond, onApprove, onRevoke, onUp, onDown }: Props) {
  const now = useNow();
  const { milestone, waiting, tasks } = view;
  const { stage, shipped_at, items = [] } = milestone.version ?? {};
  const name = versionName(milestone);
  const [open, approved] = [isOpen(view), isApproved(view)];
  const finished =
    stage === "current" && tasks.done === tasks.total && tasks.done > 0 && view.metric !== "unmet";
  const setStage = (stage: "current" | "shipped") => () =>
    attempt(async () => {
      toast((await call("version.save", { id: overview.project.id, version: milestone.id, stage })).message);
    });
  const card = useRef<HTMLElement>(null);
  const moving = useRef(false);
  const move = (go?: () => void) => () => {
    moving.current = true;
    go?.();
  };
  // biome-ignore lint/correctness/useExhaustiveDependencies: a move takes the focus from the button that made it
  useEffect(() => {
    if (moving.current && !card.current?.querySelector(":focus:enabled"))
      card.current?.querySelector("a")?.focus();
    moving.current = false;
  }, [order]);
  return (
    <article
      ref={card}
      className={beyond && open ? "version stack beyond" : "version stack"}
      style={{ order }}
      aria-label={name}
    >
      <header className="inline">
        <h3 className="fixed">
          <Link href={`~${urlWith({ open: milestone.id })}`} title="Open its details">
            {name}
          </Link>
        </h3>
        <span className="clip grow" dir="auto">
          {versionTitle(milestone)}
        </span>
        {milestone.paused && <span className="meta warn">Paused</span>}
        {stage === "shipped" ? (
          <span className="meta good">Shipped {shipped_at && formatDay(new Date(shipped_at), now)}</span>
        ) : (
          <span className={stage === "current" ? "meta accent" : "meta"}>
            {!open ? "Cancelled" : stage === "current" ? "Current" : approved ? "Approved" : "Not approved"}
          </span>
        )}
        {tasks.total > 0 ? <Tally {...tasks} noun="tickets" /> : <Tally {...view.items} noun="items" />}
        <IconButton
          icon={SquareKanban}
          label={`Show ${name} on the board`}
          onClick={() => showView("board", { version: milestone.id })}
        />
        <IconButton icon={Pencil} label={`Edit ${name}`} onClick={() => editVersion(overview, milestone)} />
      </header>
      {view.metric && <MetricBadge view={view} />}
      {open && items.length > 0 && (
        <ul className="stack items">
          {items.map(({ id, title, done, task_id }) => (
            <li key={id} className="inline reason" dir="auto">
              <StatusIcon status={done ? "done" : "todo"} />
              {task_id ? <Link href={`~${urlWith({ open: task_id })}`}>{title}</Link> : title}
            </li>
          ))}
        </ul>
      )}
      {open && (
        <footer className="inline">
          <p className="meta grow reason">{waiting}</p>
          {approved && stage === "planned" && (
            <Button
              look="ghost"
              title="Plays its tickets, whatever comes before it"
              onClick={setStage("current")}
            >
              Start now
            </Button>
          )}
          {finished && <Button onClick={setStage("shipped")}>Ship it</Button>}
          <Button look="ghost" onClick={approved ? onRevoke : onApprove}>
            {approved ? "Revoke…" : "Approve…"}
          </Button>
          <IconButton icon={ArrowUp} label={`Move ${name} up`} disabled={!onUp} onClick={move(onUp)} />
          <IconButton
            icon={ArrowDown}
            label={`Move ${name} down`}
            disabled={!onDown}
            onClick={move(onDown)}
          />
        </footer>
      )}
    </article>
  );
}

function MetricBadge({ view: { milestone, metric } }: { view: VersionView }) {
  const {
    success_criteria,
    metric_current,
    metric_target,
    metric_comparator = "gte",
  } = milestone.version ?? {};
  const target =
    metric_target === undefined ? "no target" : `target ${signs[metric_comparator]} ${metric_target}`;
  return (
    <p className="inline wrap">
      <span className={`metric inline ${metric === "met" ? "good" : "warn"}`}>
        <Gauge aria-hidden />
        {metric === "met" ? "Metric met" : "Metric not met"}: {metric_current ?? "not measured"}, {target}
      </span>
      <span className="faint reason" dir="auto">
        {success_criteria}
      </span>
    </p>
  );
}
