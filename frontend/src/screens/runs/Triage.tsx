import { Check, CheckCheck, RotateCw, X } from "lucide-react";
import { useMemo } from "react";
import { call } from "../../api/client";
import { useLive, useRefresh } from "../../api/queries";
import { EntityName } from "../../entity/EntityLink";
import { EntityIcon } from "../../entity/icons";
import { capitalize, preview } from "../../lib/words";
import { control } from "../../run/actions";
import { RunLine } from "../../run/RunLine";
import { Age } from "../../ui/Age";
import { List, releaseRows } from "../../ui/List";
import { RowButton } from "../../ui/RowButton";
import { Empty, Pending } from "../../ui/states";
import { attempt, toast } from "../../ui/toast";
import { type TriageRow, triageRows } from "./triageRows";

export function useTriage() {
  const runs = useLive("run.list", { limit: 200 });
  const decisions = useLive("entity.list", { type: "decision", status: "pending", brief: true, limit: 500 });
  const reviews = useLive("entity.list", { type: "task", status: "in_review", brief: true, limit: 200 });
  const queue = useLive("queue.list", { limit: 1 });
  const rows = useMemo(
    () =>
      runs.data &&
      decisions.data &&
      reviews.data &&
      queue.data &&
      triageRows({
        runs: runs.data.items,
        decisions: decisions.data.items,
        reviews: reviews.data.items,
        removed: queue.data.removed,
      }),
    [runs.data, decisions.data, reviews.data, queue.data],
  );
  return { rows, error: runs.error ?? decisions.error ?? reviews.error ?? queue.error };
}

type Failure = Extract<TriageRow, { kind: "failed" }>;

async function dismiss({ view: { task }, decision }: Failure) {
  if (decision) await call("decision.resolve", { id: decision.id, outcome: "declined" });
  else await call("queue.arrange", { action: "remove", ids: [task.id] });
  toast("Dismissed. The task is under Removed in Next Up.");
}

async function accept(id: string) {
  await call("entity.update", { id, status: "done" });
  toast("Accepted", { undo: () => call("entity.update", { id, status: "in_review" }) });
}

export function Triage() {
  const { rows, error } = useTriage();
  const refresh = useRefresh();
  const act = (write: () => Promise<unknown>) => () =>
    attempt(async () => {
      await write();
      await refresh();
      releaseRows();
    });

  function actionsOf(row: TriageRow) {
    if (row.kind === "review") {
      return [{ icon: Check, label: "Accept", shortcut: "a", onClick: act(() => accept(row.key)) }];
    }
    if (row.kind !== "failed") return [];
    return [
      { icon: RotateCw, label: "Retry", shortcut: "p", onClick: act(() => control(row.key, "retry")) },
      { icon: X, label: "Dismiss", shortcut: "x", onClick: act(() => dismiss(row)) },
    ];
  }
  const keyed = (row: TriageRow) =>
    actionsOf(row).map(({ icon, label, shortcut, onClick }) => ({
      icon,
      label,
      key: shortcut,
      run: onClick,
    }));

  if (!rows) return <Pending error={error} />;
  if (rows.length === 0) {
    return (
      <Empty icon={CheckCheck} title="Nothing to triage">
        <p>Runs that fail, ask something or leave work for review show up here.</p>
      </Empty>
    );
  }
  return (
    <List label="Triage" rows={rows} actions={keyed}>
      {(row) => (
        <>
          <TriageLine row={row} />
          {actionsOf(row).map((action) => (
            <RowButton worded key={action.label} {...action} />
          ))}
        </>
      )}
    </List>
  );
}

function TriageLine({ row }: { row: TriageRow }) {
  if (row.kind === "failed") return <RunLine view={row.view} />;
  if (row.kind === "heading") {
    return (
      <>
        {row.title} <span className="meta">{row.count}</span>
      </>
    );
  }
  return (
    <>
      <span className="row-icon">
        <EntityIcon entity={row.entity} />
      </span>
      <div className="row-lines">
        <div className="inline strong">
          <EntityName entity={row.entity} />
          <span className="fixed trailing">
            <Age at={row.entity.updated_at} />
          </span>
        </div>
        <p className="meta clip">{capitalize(preview(row.about))}</p>
      </div>
    </>
  );
}
