import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { useMemo, useState } from "react";
import { call, type Input } from "../../api/client";
import { liveKey } from "../../api/queries";
import type { Status } from "../../api/types.gen";
import { Board } from "../../board/Board";
import { shortName } from "../../board/Card";
import { setParams, useParam } from "../../lib/url";
import { Button } from "../../ui/Button";
import { Select } from "../../ui/Select";
import { Pending } from "../../ui/states";
import { toast } from "../../ui/toast";
import { useMemberChoices } from "../team/roster";
import { type Overview, versionName } from "./project";

type Filter = Pick<Input<"board.list">, "within" | "assignee">;
type Pages = Partial<Record<Status, number>>;

const pageSize = 50;

/** The whole board in one call, then further pages of the columns that have been scrolled. */
async function readBoard(filter: Filter, pages: Pages, signal: AbortSignal) {
  const { columns, holds } = await call("board.list", { ...filter, limit: pageSize }, signal);
  for (const column of columns) {
    for (let page = 1; page < (pages[column.status] ?? 1) && column.next_cursor; page++) {
      const [status, cursor] = [column.status as Input<"board.list">["status"], column.next_cursor];
      const next = await call("board.list", { ...filter, limit: pageSize, status, cursor }, signal);
      column.items.push(...next.columns.flatMap(({ items }) => items));
      column.next_cursor = next.columns[0]?.next_cursor;
      Object.assign(holds, next.holds);
    }
  }
  return { columns, holds };
}

export function ProjectBoard({ overview: { project, components, versions } }: { overview: Overview }) {
  const [component, version, assignee] = [useParam("component"), useParam("version"), useParam("assignee")];
  const members = useMemberChoices();
  const within = version || component || project.id;

  const milestones = versions.map(({ milestone }) => milestone);
  const names = new Map(components.map(({ id, title }) => [id, title]));
  const componentChoices = [...names].map(([value, label]) => ({ value, label }));
  for (const milestone of milestones) {
    names.set(milestone.id, [names.get(milestone.parent_id ?? ""), versionName(milestone)].join(" ").trim());
  }
  const versionChoices = milestones
    .filter(({ parent_id }) => !component || parent_id === component)
    .map(({ id }) => ({ value: id, label: names.get(id) ?? "" }));
  return (
    <>
      <div className="bar inline board-filters">
        {components.length > 0 && (
          <Select
            label="Component"
            value={component}
            choices={[{ value: "", label: "Any component" }, ...componentChoices]}
            onChange={(component) => setParams({ component, version: "" })}
          />
        )}
        <Select
          label="Version"
          value={version}
          choices={[{ value: "", label: "Any version" }, ...versionChoices]}
          onChange={(version) => setParams({ version })}
        />
        <Select
          label="Assigned to"
          {...members(assignee, "Anyone")}
          onChange={(assignee) => setParams({ assignee })}
        />
        {(component || version || assignee) && (
          <Button
            look="ghost"
            icon={X}
            onClick={() => setParams({ component: "", version: "", assignee: "" })}
          >
            Clear filters
          </Button>
        )}
      </div>
      <Columns
        key={`${within} ${assignee}`}
        filter={{ within, assignee: assignee || undefined }}
        names={names}
      />
    </>
  );
}

function Columns({ filter, names }: { filter: Filter; names: Map<string, string> }) {
  const [pages, setPages] = useState<Pages>({});
  const { data, error, isPlaceholderData, refetch } = useQuery({
    queryKey: [...liveKey, "board.list", filter, pages],
    queryFn: ({ signal }) => readBoard(filter, pages, signal),
    placeholderData: keepPreviousData,
  });
  const columns = useMemo(
    () =>
      data?.columns.map(({ status, items, count, capped, next_cursor }) => {
        const loadMore = () => setPages({ ...pages, [status]: (pages[status] ?? 1) + 1 });
        return {
          status,
          tasks: items,
          count,
          capped,
          loadMore: next_cursor && !isPlaceholderData ? loadMore : undefined,
        };
      }),
    [data, pages, isPlaceholderData],
  );
  if (!columns) return <Pending error={error} />;

  async function add(title: string, status: Status) {
    const { within: parent_id, assignee } = filter;
    const { number } = await call("entity.create", { type: "task", title, status, parent_id, assignee });
    toast(`Added #${number}`);
  }
  return (
    <Board
      ordered
      columns={columns}
      onMoved={() => refetch()}
      name={(id) => names.get(id) ?? shortName(data?.holds[id])}
      add={add}
    />
  );
}
