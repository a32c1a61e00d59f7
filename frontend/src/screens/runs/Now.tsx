import { Play } from "lucide-react";
import { useMemo, useState } from "react";
import { Link } from "wouter";
import type { Actions } from "../../lib/keys";
import { useQueue, useRunning } from "../../run/queries";
import type { Queue, RunView } from "../../run/runs";
import { List } from "../../ui/List";
import { Empty, Pending } from "../../ui/states";
import { NowLine } from "./NowLine";
import { type NowRow, nowRows } from "./nowRows";
import { QueueBar } from "./QueueBar";
import { useQueueActions } from "./useQueueActions";

// As many as one change to the order may name.
const mostShown = 240;

export function Now() {
  const running = useRunning();
  const queue = useQueue(mostShown);
  if (!running.data || !queue.data) return <Pending error={running.error ?? queue.error} />;
  if (running.data.items.length + queue.data.items.length + queue.data.removed.length > 0) {
    return <Lists running={running.data.items} queue={queue.data} />;
  }
  return (
    <Empty icon={Play} title="Nothing is running or waiting">
      <p>
        Press Play on a task, or set an initiative's automation to Auto and let autopilot work through it.
      </p>
      <Link className="button primary" href="/work/">
        Choose work
      </Link>
    </Empty>
  );
}

function Lists({ running, queue }: { running: RunView[]; queue: Queue }) {
  const rows = useMemo(() => nowRows(running, queue), [running, queue]);
  const actions = useQueueActions(queue.items);
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const all = queue.items.map(({ task }) => task.id);
  const selected = all.filter((id) => ticked.has(id));
  const toggle = (id: string) => setTicked(ticked.symmetricDifference(new Set([id])));

  function actionsOn(row: NowRow): Actions {
    if (row.kind === "removed")
      return [
        { label: "Restore to Next Up", key: "x", run: () => actions.arrange("restore", [row.task.id]) },
      ];
    if (row.kind !== "next") return [];
    const { task, pinned } = row.item;
    const ids = selected.length > 0 ? selected : [task.id];
    return [
      { label: "Select or deselect", key: "s", run: () => toggle(task.id) },
      { label: "Play from Next Up", key: "p", run: () => actions.play(ids) },
      {
        label: pinned ? "Unpin" : "Pin",
        key: "P",
        run: () => actions.arrange(pinned ? "unpin" : "pin", ids),
      },
      { label: "Move up", key: "K", run: () => actions.step(task.id, -1) },
      { label: "Move down", key: "J", run: () => actions.step(task.id, 1) },
      { label: "Move to the top", key: "T", run: () => actions.arrange("top", ids) },
      { label: "Move to the bottom", key: "B", run: () => actions.arrange("bottom", ids) },
      { label: "Remove from Next Up", key: "x", run: () => actions.remove(ids) },
    ];
  }

  return (
    <>
      <List label="In Progress and Next Up" rows={rows} actions={actionsOn}>
        {(row) => <NowLine row={row} actions={actions} ticked={ticked.has(row.key)} onTick={toggle} />}
      </List>
      {all.length > 0 && (
        <QueueBar
          all={all}
          selected={selected}
          onSelect={(ids) => setTicked(new Set(ids))}
          actions={actions}
        />
      )}
    </>
  );
}
