import "./graph.css";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Search, Waypoints } from "lucide-react";
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Link } from "wouter";
import { liveKey, useLive } from "../../api/queries";
import type { Type } from "../../api/types.gen";
import { EntityName } from "../../entity/EntityLink";
import { EntityIcon } from "../../entity/icons";
import { labelOf, titleOf, workTypes } from "../../entity/kinds";
import { pickEntity } from "../../entity/PickDialog";
import { useActions, useKeys } from "../../lib/keys";
import { openEntity, setParams, urlWith, useOpenId, useParam } from "../../lib/url";
import { Button } from "../../ui/Button";
import { Empty, Pending } from "../../ui/states";
import { stepFocus } from "./focus";
import { type Box, centreHeight, layOut, nodeHeight } from "./graphLayout";
import { readNeighbourhood } from "./neighbours";

const types: Type[] = [...workTypes, "note", "decision", "artifact", "plan"];

export function Graph() {
  const around = useParam("around");
  const pick = () =>
    pickEntity({ title: "Centre on what?", types, onPick: (around) => setParams({ around, open: "" }) });
  useActions("This screen", [{ label: "Centre on…", key: "/", icon: Search, run: pick }]);
  return (
    <>
      <div className="bar inline">
        <Button icon={Search} onClick={pick}>
          Centre on… <kbd aria-hidden>/</kbd>
        </Button>
        <span className="grow" />
        <p className="meta if-roomy graph-keys">
          <kbd>h</kbd> <kbd>j</kbd> <kbd>k</kbd> <kbd>l</kbd> move · <kbd>Enter</kbd> centre · <kbd>o</kbd>{" "}
          open
        </p>
      </div>
      {around ? <Neighbourhood id={around} /> : <Newest />}
    </>
  );
}

/** Starts at the newest initiative, or failing that at whatever is newest. */
function Newest() {
  const initiative = useLive("entity.list", { type: "initiative", limit: 1, brief: true });
  const anything = useLive("entity.list", { types, limit: 1, brief: true });
  const around = initiative.data && (initiative.data.items[0] ?? anything.data?.items[0])?.id;
  useEffect(() => {
    if (around) setParams({ around }, { replace: true });
  }, [around]);
  if (anything.data?.items.length !== 0) return <Pending error={initiative.error ?? anything.error} />;
  return (
    <Empty icon={Waypoints} title="Nothing to draw yet">
      <p>Write a note or create work, and what it is linked to shows here.</p>
    </Empty>
  );
}

function Neighbourhood({ id }: { id: string }) {
  const { data, error } = useQuery({
    queryKey: [...liveKey, "neighbourhood", id],
    queryFn: ({ signal }) => readNeighbourhood(id, signal),
    placeholderData: keepPreviousData,
  });
  return data ? <Picture key={data.entity.id} {...data} /> : <Pending error={error} />;
}

const mostUnfolded = 8;

const place = ({ x, y, width }: Box, height?: number) => ({ left: x, top: y, width, height });

function Picture({ entity, relations, more }: Awaited<ReturnType<typeof readNeighbourhood>>) {
  const frame = useRef<HTMLDivElement>(null);
  const openId = useOpenId();
  const [width, setWidth] = useState(0);
  const [unfolded, setUnfolded] = useState<string[]>([]);
  useLayoutEffect(() => {
    const element = frame.current as HTMLDivElement;
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    setWidth(element.clientWidth);
    element.querySelector("a")?.focus({ preventScroll: true });
    return () => observer.disconnect();
  }, []);

  const { centre, groups, height } = layOut(
    relations.map((relation) => {
      const folds = relation.members.length > mostUnfolded && !unfolded.includes(relation.name);
      const shown = folds ? relation.members.slice(0, mostUnfolded - 1) : relation.members;
      return { ...relation, shown, size: shown.length + Number(folds) };
    }),
    width,
  );

  const focused = () => frame.current?.querySelector<HTMLElement>(":focus");
  const focus = (selector: string) => frame.current?.querySelector<HTMLElement>(selector)?.focus();
  const across = (to: string, from: string) => () => {
    if (focused()?.closest(`[data-side=${to}]`)) return;
    focus(focused()?.closest(`[data-side=${from}]`) ? ".graph-centre" : `[data-side=${to}] a`);
  };
  const [down, up] = [() => stepFocus(frame.current, 1), () => stepFocus(frame.current, -1)];
  const [left, right] = [across("left", "right"), across("right", "left")];
  useKeys({
    ...{ j: down, k: up, h: left, l: right },
    ...{ ArrowDown: down, ArrowUp: up, ArrowLeft: left, ArrowRight: right },
  });
  useActions("This screen", [
    { label: "Open the node", key: "o", run: () => openEntity(focused()?.dataset.id ?? entity.id) },
  ]);

  function unfold(name: string, firstHidden: string | undefined) {
    flushSync(() => setUnfolded([...unfolded, name]));
    focus(`[data-id="${firstHidden}"]`);
  }

  return (
    <div ref={frame} className="graph">
      <nav style={{ height }} aria-label="Neighbourhood">
        <svg width={width} height={height} aria-hidden>
          {groups.map(({ group, nodes }) => (
            <path key={group.name} className={group.line} d={nodes.map(({ edge }) => edge).join("")} />
          ))}
        </svg>
        <Link
          className="graph-node graph-centre"
          style={place(centre, centreHeight)}
          data-id={entity.id}
          title={entity.title}
          href={`~${urlWith({ open: entity.id })}`}
        >
          <span className="inline meta">
            <EntityIcon entity={entity} />
            {labelOf(entity.type)} {entity.number ? `#${entity.number}` : ""}
            {entity.status === "superseded" && " · superseded"}
          </span>
          <span className="strong" dir="auto">
            {titleOf(entity)}
          </span>
        </Link>
        {groups.map(({ group: { name, members, shown }, side, heading, nodes }) => (
          <section key={name} aria-label={name} data-side={side}>
            <h2 className="meta" style={place(heading)}>
              {name} {members.length > 1 && `· ${members.length}`}
            </h2>
            {nodes.map(({ box }, index) => {
              const member = shown[index];
              return member ? (
                <Link
                  key={member.id}
                  className="graph-node inline"
                  style={place(box, nodeHeight)}
                  data-id={member.id}
                  href={`~${urlWith({ around: member.id, open: openId && member.id })}`}
                >
                  <EntityIcon entity={member} />
                  <EntityName entity={member} />
                  {member.status === "superseded" && <span className="meta trailing">Superseded</span>}
                </Link>
              ) : (
                <button
                  key="more"
                  type="button"
                  className="graph-node graph-more"
                  style={place(box, nodeHeight)}
                  onClick={() => unfold(name, members[index]?.id)}
                >
                  Show {members.length - shown.length} more
                </button>
              );
            })}
          </section>
        ))}
      </nav>
      {relations.length === 0 && <p className="faint">Nothing is linked to this {entity.type}.</p>}
      {more && <p className="faint">Long groups are cut short. Search finds the rest.</p>}
    </div>
  );
}
