import "./entity.css";
import {
  Archive,
  ArchiveRestore,
  ChartBarStacked,
  Eraser,
  FolderKanban,
  Link2,
  Network,
  Waypoints,
  Workflow,
  X,
} from "lucide-react";
import type { ComponentType } from "react";
import { Link, useLocation } from "wouter";
import { call, type Output } from "../api/client";
import { useLive } from "../api/queries";
import type { Entity } from "../api/types.gen";
import { desktop } from "../lib/desktop";
import { type Actions, useActions } from "../lib/keys";
import { basePath, urlWith } from "../lib/url";
import { LatestStop, PolicyOrigin } from "../policy/Stops";
import { Inspector } from "../run/Inspector";
import { WorkRuns } from "../run/WorkRuns";
import { Button, IconButton } from "../ui/Button";
import { copyText } from "../ui/clipboard";
import { opened, useSubject } from "../ui/selection";
import { Pending } from "../ui/states";
import { attempt } from "../ui/toast";
import {
  archive,
  closePane,
  graphPath,
  picturePath,
  projectPath,
  restore,
  sendThroughPipeline,
} from "./actions";
import { Comments } from "./Comments";
import { Criteria } from "./Criteria";
import { Answer, DecisionForm } from "./Decision";
import { Dependencies } from "./Dependencies";
import { Facts } from "./Facts";
import { History } from "./History";
import { Holdups } from "./Holdups";
import { TypeIcon } from "./icons";
import { isArchivable, isClosed, isPolicyRecord, isWork, labelOf, titleOf } from "./kinds";
import { Lineage } from "./Lineage";
import { Menu } from "./Menu";
import { NoteProperties } from "./NoteProperties";
import { isCurrentNote } from "./notes";
import { Properties } from "./Properties";
import { purge } from "./PurgeDialog";
import { About, Attachments, Children } from "./Related";
import { Similar } from "./Similar";
import { Text } from "./Text";
import { Ticket } from "./Ticket";

export type Context = Output<"entity.context">;

type Props = {
  id: string;
  onResolved?: (decision: Entity) => void;
  /** Replaces the details of a task that has entered the pipeline. */
  FlowDetails?: ComponentType<{ context: Context }>;
};

/** Everything about one entity of any type. */
export function Pane({ id, onResolved, FlowDetails }: Props) {
  const {
    data: context,
    error,
    isPlaceholderData,
  } = useLive("entity.context", { id }, { keepPrevious: true });
  useSubject(opened, isPlaceholderData ? undefined : context?.entity);
  return (
    <section className="pane" aria-label="Details">
      <header className="bar inline">
        {context ? <Toolbar context={context} /> : <span className="grow" />}
        <IconButton icon={X} label="Close details" shortcut="Esc" onClick={closePane} />
      </header>
      {context ? (
        // The previous entity stays up to avoid a flash, but must not take an answer meant for the next.
        <div
          key={context.entity.id}
          className="pane-body"
          tabIndex={-1}
          data-scrolls
          inert={isPlaceholderData}
        >
          {context.entity.type === "run" ? (
            <Inspector run={context.entity} />
          ) : FlowDetails && context.entity.flow && !context.entity.archived ? (
            <FlowDetails context={context} />
          ) : (
            <Details context={context} onResolved={onResolved} />
          )}
        </div>
      ) : (
        <Pending error={error} />
      )}
    </section>
  );
}

function Toolbar({ context: { entity, ancestors } }: { context: Context }) {
  const trail = ancestors.filter((ancestor) => ancestor.type !== "workspace");
  const copy = {
    label: desktop() ? "Copy id" : "Copy link",
    // The window's own origin means nothing outside it.
    run: () => copyText(desktop() ? entity.id : `${location.origin}${basePath}/e/${entity.id}`),
  };
  useActions("This item", [
    ...useOnward(entity, ancestors),
    { ...copy, key: "y", icon: Link2 },
    { label: "Purge…", icon: Eraser, run: () => purge(entity) },
  ]);
  return (
    <>
      <nav className="trail inline grow" aria-label="Part of">
        {trail.map((ancestor) => (
          <Link key={ancestor.id} className="clip" dir="auto" href={`~${urlWith({ open: ancestor.id })}`}>
            {titleOf(ancestor)}
          </Link>
        ))}
        <span className="inline fixed strong">
          <TypeIcon type={entity.type} />
          {labelOf(entity.type)} {entity.number ? `#${entity.number}` : ""}
        </span>
      </nav>
      <IconButton icon={Link2} label={copy.label} shortcut="y" onClick={copy.run} />
      {!entity.archived && isArchivable(entity) && (
        <IconButton icon={Archive} label="Archive" onClick={() => archive([entity])} />
      )}
      <Menu />
    </>
  );
}

/** The other places where an entity shows, or could. */
function useOnward(entity: Entity, ancestors: Entity[]): Actions {
  const [path, navigate] = useLocation();
  const to = (path: string) => () => navigate(path);
  const { id, type, archived, flow } = entity;
  const liveWork = isWork(type) && !archived;
  const project = [entity, ...ancestors].find(({ project }) => project);
  const promote = async () => navigate(projectPath((await call("project.save", { id })).id));
  return [
    liveWork && {
      label: "Show its dependencies",
      key: "d",
      icon: Network,
      run: to(picturePath("dependencies", id)),
    },
    liveWork &&
      Boolean(entity.progress?.total) && {
        label: "Show its progress",
        key: "%",
        icon: ChartBarStacked,
        run: to(picturePath("progress", id)),
      },
    { label: "Show in the graph", key: "v", icon: Waypoints, run: to(graphPath(id)) },
    project && { label: "Go to the project", icon: FolderKanban, run: to(projectPath(project.id)) },
    !project &&
      type === "initiative" &&
      liveWork && { label: "Make it a project", icon: FolderKanban, run: () => attempt(promote) },
    flow &&
      !path.startsWith("/pipeline") && {
        label: "Show in the pipeline",
        icon: Workflow,
        run: to(`/pipeline/?open=${id}`),
      },
    !flow &&
      type === "task" &&
      liveWork &&
      !isClosed(entity.status) && {
        label: "Send through the pipeline",
        icon: Workflow,
        run: () => sendThroughPipeline(entity),
      },
  ];
}

function Details({ context, onResolved }: { context: Context; onResolved: Props["onResolved"] }) {
  const { entity } = context;
  const work = isWork(entity.type);
  const record = isPolicyRecord(entity.type);
  return (
    <div className="details">
      {entity.archived && entity.type === "policy" && <p className="card">This module's file was removed.</p>}
      {entity.archived && !record && (
        <p className="card inline">
          <span className="grow">This {entity.type} is archived.</span>
          <Button icon={ArchiveRestore} onClick={() => restore(entity)}>
            Restore
          </Button>
        </p>
      )}
      <fieldset disabled={entity.archived}>
        <Text entity={entity} />
        <PolicyOrigin entity={entity} />
        {entity.status === "pending" ? (
          <DecisionForm decision={entity} onResolved={onResolved} />
        ) : (
          <Answer decision={entity} />
        )}
        {work && <LatestStop work={entity} />}
        {work && <Holdups context={context} />}
        {isCurrentNote(entity) && <NoteProperties note={entity} />}
        {work ? <Properties entity={entity} /> : <Facts entity={entity} />}
        <Lineage context={context} />
        {isCurrentNote(entity) && <Similar note={entity} />}
        {work && <Criteria work={entity} />}
        {entity.type === "task" && <Ticket context={context} />}
        {work && <WorkRuns context={context} />}
        {work ? <Children context={context} /> : <About context={context} />}
        {work && <Dependencies context={context} />}
        <Attachments attached={context.attached} />
        {context.more && <p className="faint">Long lists here are cut short. Search finds the rest.</p>}
        {!record && <Comments context={context} />}
      </fieldset>
      <History entity={entity} />
    </div>
  );
}
