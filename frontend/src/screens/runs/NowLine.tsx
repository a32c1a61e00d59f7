import { ArrowDown, ArrowUp, Pin, PinOff, Play, Undo2, X } from "lucide-react";
import { EntityName } from "../../entity/EntityLink";
import { PriorityIcon, TypeIcon } from "../../entity/icons";
import { labelOf } from "../../entity/kinds";
import { capitalize } from "../../lib/words";
import { RunLine } from "../../run/RunLine";
import type { QueueItem } from "../../run/runs";
import { RowButton } from "../../ui/RowButton";
import type { NowRow } from "./nowRows";
import type { QueueActions } from "./useQueueActions";

type Props = { actions: QueueActions; ticked: boolean; onTick: (id: string) => void };

export function NowLine({ row, ...props }: Props & { row: NowRow }) {
  switch (row.kind) {
    case "heading":
      return (
        <>
          {row.title} <span className="meta">{row.count}</span>
        </>
      );
    case "note":
      return <span className="plain-row faint">{row.text}</span>;
    case "lane":
      return (
        <span className="plain-row inline">
          {row.lane && <TypeIcon type={row.lane.type} />}
          {row.lane ? <EntityName entity={row.lane} /> : "Outside any initiative"}
          <span className="meta">{row.count}</span>
        </span>
      );
    case "running":
      return <RunLine view={row.view} />;
    case "next":
      return <NextLine item={row.item} slice={row.slice} {...props} />;
    case "removed":
      return (
        <>
          <span className="inline grow faint">
            <EntityName entity={row.task} />
          </span>
          <span className="meta if-roomy">Autopilot leaves it alone</span>
          <RowButton
            worded
            icon={Undo2}
            label="Restore"
            shortcut="x"
            onClick={() => props.actions.arrange("restore", [row.task.id])}
          />
        </>
      );
  }
}

function NextLine({ item, slice, actions, ticked, onTick }: Props & { item: QueueItem; slice?: string }) {
  const { task, run, level, pinned, waiting } = item;
  const ids = [task.id];
  return (
    <>
      <input
        className="row-tick"
        type="checkbox"
        tabIndex={-1}
        aria-label={`Select ${task.title}`}
        checked={ticked}
        onChange={() => onTick(task.id)}
        onClick={(event) => event.stopPropagation()}
      />
      <div className="row-lines">
        <div className="inline">
          <EntityName entity={task} />
          {pinned && <Pin className="accent" role="img" aria-label="Pinned" />}
          <PriorityIcon priority={task.priority} />
          {slice && <span className="tag">Slice {slice}</span>}
        </div>
        <p className="meta clip" title={waiting}>
          {capitalize(waiting)}
        </p>
      </div>
      <span className="row-actions">
        {run?.run?.trigger !== "play" && (
          <RowButton icon={Play} label="Play" shortcut="p" onClick={() => actions.play(ids)} />
        )}
        <RowButton
          icon={pinned ? PinOff : Pin}
          label={pinned ? "Unpin" : "Pin"}
          shortcut="Shift+P"
          onClick={() => actions.arrange(pinned ? "unpin" : "pin", ids)}
        />
        <RowButton
          icon={ArrowUp}
          label="Move up"
          shortcut="Shift+K"
          onClick={() => actions.step(task.id, -1)}
        />
        <RowButton
          icon={ArrowDown}
          label="Move down"
          shortcut="Shift+J"
          onClick={() => actions.step(task.id, 1)}
        />
        <RowButton icon={X} label="Remove" shortcut="x" onClick={() => actions.remove(ids)} />
      </span>
      <span className="meta trigger if-roomy">{run ? "Queued" : labelOf(level)}</span>
    </>
  );
}
