import "./run.css";
import { MessageSquarePlus, Play } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Entity } from "../api/types.gen";
import { StatusIcon } from "../entity/icons";
import { isClosed } from "../entity/kinds";
import type { Context } from "../entity/Pane";
import { Section } from "../entity/Section";
import { useActions } from "../lib/keys";
import { urlWith } from "../lib/url";
import { capitalize } from "../lib/words";
import { Age } from "../ui/Age";
import { Button, IconButton } from "../ui/Button";
import { Problem } from "../ui/states";
import { attempt } from "../ui/toast";
import { play } from "./actions";
import { askToPlay } from "./PlayDialog";
import { useRunsOf } from "./queries";
import { newsOf } from "./RunLine";
import { RunProperties } from "./RunProperties";
import { isLive, type RunView } from "./runs";
import { costOf } from "./usage";

/** How a piece of work is run, the way to run it, and for a task its runs so far. */
export function WorkRuns({ context }: { context: Context }) {
  const { entity, attached } = context;
  const underWay = entity.lease || attached.some((other) => other.type === "run" && isLive(other));
  const playable = !underWay && !isClosed(entity.status) && !entity.archived;
  return (
    <Section title="Runs" action={playable && <PlayButtons work={entity} />}>
      <RunProperties context={context} />
      {entity.type === "task" && <TaskRuns id={entity.id} />}
    </Section>
  );
}

function PlayButtons({ work }: { work: Entity }) {
  const single = work.type === "task" && !work.progress?.total;
  // Pressing Play on the very task answers any question of whether to try it again.
  const start = () => (single ? attempt(() => play([work.id], { retry_blocked: true })) : askToPlay(work));
  useActions("This item", [{ label: "Play", key: "p", icon: Play, run: start }]);
  return (
    <>
      {single && (
        <IconButton icon={MessageSquarePlus} label="Play with instructions" onClick={() => askToPlay(work)} />
      )}
      <Button look="primary" icon={Play} title="Have an agent do it (p)" onClick={start}>
        {single ? "Play" : "Play…"}
      </Button>
    </>
  );
}

function TaskRuns({ id }: { id: string }) {
  const { data, error } = useRunsOf(id);
  if (!data) return error && <Problem message={error.message} />;
  return (
    <>
      {data.items.map((view) => (
        <RunLink key={view.run.id} view={view} />
      ))}
      {data.next_cursor && (
        <Link className="link" href={`/runs/?view=history&task=${id}`}>
          Earlier runs
        </Link>
      )}
    </>
  );
}

export function RunLink({ view, children }: { view: RunView; children?: ReactNode }) {
  return (
    <Link className="entity-link inline" href={`~${urlWith({ open: view.run.id })}`}>
      <StatusIcon status={view.run.status} />
      {children}
      <span className="clip grow" dir="auto" title={newsOf(view)}>
        {capitalize(newsOf(view))}
      </span>
      {view.run.run?.started_at && <span className="meta">{costOf(view.run.run.usage)}</span>}
      <Age at={view.run.created_at} />
    </Link>
  );
}
