import { X } from "lucide-react";
import { call } from "../../api/client";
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
import { type Filter, useBoard } from "./useBoard";

export function ProjectBoard({ overview: { project, components, versions } }: { overview: Overview }) {
  const [component, version, assignee] = [useParam("component"), useParam("version"), useParam("assignee")];
  const members = useMemberChoices();
  const within = version || component || project.id;

  const milestones = versions.map(({ milestone }) => milestone);
  const held = new Set(milestones.filter(({ version }) => version?.stage === "planned").map(({ id }) => id));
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
        held={held}
      />
    </>
  );
}

function Columns({ filter, names, held }: { filter: Filter; names: Map<string, string>; held: Set<string> }) {
  const { columns, holds, error, onMoved } = useBoard(filter);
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
      onMoved={onMoved}
      name={(id) => names.get(id) ?? shortName(holds?.[id])}
      isHeld={({ parent_id = "" }) => held.has(parent_id)}
      add={add}
    />
  );
}
