import { History, X } from "lucide-react";
import { useMemo } from "react";
import { useLivePages } from "../../api/queries";
import type { Status } from "../../api/types.gen";
import { choicesOf } from "../../entity/kinds";
import { setParams, useParam } from "../../lib/url";
import { RunLine, runLineHeight } from "../../run/RunLine";
import { Button } from "../../ui/Button";
import { List } from "../../ui/List";
import { Select } from "../../ui/Select";
import { Empty, Pending } from "../../ui/states";

const endings: Status[] = [
  "completed",
  "failed",
  "awaiting_input",
  "interrupted",
  "cancelled",
  "rolled_back",
];

export function RunHistory() {
  const param = useParam("status");
  const status = endings.find((ending) => ending === param);
  const task = useParam("task");
  const { items, error, loadMore } = useLivePages("run.list", {
    statuses: status ? [status] : endings,
    task_id: task || undefined,
    limit: 100,
  });
  const rows = useMemo(
    () => items?.map((view) => ({ key: view.run.id, entityId: view.run.id, height: runLineHeight, view })),
    [items],
  );
  return (
    <>
      <div className="bar inline">
        <Select
          label="Show"
          value={status ?? ""}
          choices={[{ value: "", label: "Any ending" }, ...choicesOf(endings)]}
          onChange={(status) => setParams({ status })}
        />
        {task && (
          <Button icon={X} onClick={() => setParams({ task: "" })}>
            One task only
          </Button>
        )}
      </div>
      {!rows ? (
        <Pending error={error} />
      ) : rows.length > 0 ? (
        <List key={status} label="Past runs" rows={rows} onNearEnd={loadMore}>
          {(row) => <RunLine view={row.view} />}
        </List>
      ) : (
        <Empty icon={History} title={status ? "No run has ended that way" : "No run has ended yet"} />
      )}
    </>
  );
}
