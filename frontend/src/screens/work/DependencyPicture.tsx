import { Graph, layout } from "@dagrejs/dagre";
import { Crosshair, Workflow } from "lucide-react";
import { useEffect, useMemo, useRef, useState } from "react";
import { Link } from "wouter";
import type { WorkIndex } from "../../api/work";
import { EntityName } from "../../entity/EntityLink";
import { StatusIcon } from "../../entity/icons";
import { titleOf } from "../../entity/kinds";
import { useActions, useKeys } from "../../lib/keys";
import { setParams, urlWith } from "../../lib/url";
import { count, listed } from "../../lib/words";
import { focusList } from "../../ui/List";
import { Empty } from "../../ui/states";
import { chainsOf } from "./pictures";

type Point = { x: number; y: number };

const size = { width: 210, height: 32 };

/** Places nodes in columns, each to the right of what it needs, with lines that go round other nodes. */
function place(shape: string) {
  const [ids, links]: [string[], [string, string][]] = JSON.parse(shape);
  const graph = new Graph().setGraph({
    rankdir: "LR",
    nodesep: 12,
    edgesep: 8,
    ranksep: 48,
    marginx: 24,
    marginy: 24,
  });
  for (const id of ids) graph.setNode(id, { ...size });
  for (const [from, to] of links) graph.setEdge(from, to, {});
  layout(graph);
  return graph;
}

/** A line from one node's side to another's, through the gaps that the layout left for it. */
function lineThrough(from: Point, bends: Point[], to: Point) {
  const half = size.width / 2;
  const columns = bends.filter((_, index) => index % 2 === 1); // The others lie between columns.
  let [x, y] = [from.x + half, from.y];
  let path = `M${x} ${y}`;
  for (const next of [...columns, to]) {
    const middle = (x + next.x - half) / 2;
    path += `C${middle} ${y} ${middle} ${next.y} ${next.x - half - 6} ${next.y}H${next === to ? to.x - half : next.x + half}`;
    [x, y] = [next.x + half, next.y];
  }
  return path;
}

export function DependencyPicture({ work, id }: { work: WorkIndex; id: string }) {
  const chains = useMemo(() => chainsOf(work, id), [work, id]);
  if (chains.nodes.length > 0) return <Drawing {...chains} id={id} />;
  return (
    <Empty icon={Workflow} title="No dependencies here">
      <p>Open a piece of work and add one under “Depends on”.</p>
    </Empty>
  );
}

function Drawing({
  nodes,
  edges,
  hiddenNodes,
  hiddenEdges,
  id,
}: ReturnType<typeof chainsOf> & { id: string }) {
  const frame = useRef<HTMLElement>(null);
  const [focusedId, setFocusedId] = useState(id);
  // Only a change of shape lays it out again, so that a new status moves nothing.
  const shape = JSON.stringify([
    nodes.map(({ id }) => id).sort(),
    edges.map(({ from, to }) => [from.id, to.id]).sort(),
  ]);
  const graph = useMemo(() => place(shape), [shape]);
  const at = (id: string): Point => graph.node(id);
  const { width, height } = graph.graph();
  const ordered = nodes.toSorted((a, b) => at(a.id).x - at(b.id).x || at(a.id).y - at(b.id).y);
  const current = ordered.find((node) => node.id === focusedId) ?? ordered[0];

  const needs = (id?: string) => edges.filter(({ to }) => to.id === id).map(({ from }) => from);
  const neededBy = (id?: string) => edges.filter(({ from }) => from.id === id).map(({ to }) => to);
  const go = (candidates: () => typeof nodes) => () => {
    if (!current) return;
    const { x, y } = at(current.id);
    const distance = ({ id }: { id: string }) => Math.hypot(at(id).x - x, at(id).y - y);
    const next = candidates().toSorted((a, b) => distance(a) - distance(b))[0] ?? current;
    frame.current?.querySelector<HTMLElement>(`[data-id="${next.id}"]`)?.focus();
  };
  // Down and up run through every node, column by column.
  const step = (by: number) => go(() => [(current && ordered[ordered.indexOf(current) + by]) ?? []].flat());
  const [down, up, left, right] = [
    step(1),
    step(-1),
    go(() => needs(current?.id)),
    go(() => neededBy(current?.id)),
  ];
  useKeys({
    j: down,
    k: up,
    h: left,
    l: right,
    ArrowDown: down,
    ArrowUp: up,
    ArrowLeft: left,
    ArrowRight: right,
  });
  useActions("This screen", [
    current && {
      label: "Centre the picture here",
      key: "o",
      icon: Crosshair,
      run: () => setParams({ of: current.id }),
    },
  ]);
  useEffect(() => focusList(), []);

  const hidden = [
    hiddenNodes > 0 && count(hiddenNodes, "more item"),
    hiddenEdges > 0 && count(hiddenEdges, "link"),
  ];
  return (
    <>
      <div className="chains">
        <nav ref={frame} style={{ width, height }} aria-label="Dependencies">
          <svg width={width} height={height} aria-hidden>
            <marker
              id="arrow"
              viewBox="0 0 6 6"
              refX={6}
              refY={3}
              markerWidth={7}
              markerHeight={7}
              markerUnits="userSpaceOnUse"
            >
              <path d="M0 0 6 3 0 6z" />
            </marker>
            {edges.map(({ from, to }) => (
              <path
                key={`${from.id} ${to.id}`}
                d={lineThrough(at(from.id), graph.edge(from.id, to.id).points.slice(1, -1), at(to.id))}
                data-met={from.status === "done"}
                data-near={from === current || to === current}
              />
            ))}
          </svg>
          {ordered.map((node) => (
            <Link
              key={node.id}
              className="inline"
              style={{ ...size, left: at(node.id).x - size.width / 2, top: at(node.id).y - size.height / 2 }}
              href={`~${urlWith({ open: node.id })}`}
              data-id={node.id}
              data-place={node === current || undefined}
              tabIndex={node === current ? 0 : -1}
              aria-current={node.id === id || undefined}
              onFocus={() => setFocusedId(node.id)}
            >
              <StatusIcon status={node.status} />
              <EntityName entity={node} />
              {needs(node.id).length > 0 && (
                <span className="unseen">depends on {listed(needs(node.id).map(titleOf))}</span>
              )}
            </Link>
          ))}
        </nav>
      </div>
      <p className="chains-foot meta">
        {hidden.some(Boolean) && (
          <span className="strong">
            Too big to draw whole: {listed(hidden.filter((words) => words !== false))} left out.{" "}
          </span>
        )}
        What comes first is on the left, and a dashed line is met. <kbd>h</kbd> <kbd>l</kbd> follow a line,{" "}
        <kbd>o</kbd> centres.
      </p>
    </>
  );
}
