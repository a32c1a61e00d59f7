import { ArrowDownToLine, ArrowUpToLine, Pin, Play, X } from "lucide-react";
import { Button, IconButton } from "../../ui/Button";
import { closeDialog, Dialog, showDialog } from "../../ui/Dialog";
import type { QueueActions } from "./useQueueActions";

type Props = { all: string[]; selected: string[]; onSelect: (ids: string[]) => void; actions: QueueActions };

/** Acts on several tasks of Next Up at once. */
export function QueueBar({ all, selected, onSelect, actions }: Props) {
  const some = selected.length > 0;
  return (
    <footer className="bar foot inline">
      <label className="inline grow">
        <input
          type="checkbox"
          aria-label="Select all of Next Up"
          ref={(box) => {
            if (box) box.indeterminate = some && selected.length < all.length;
          }}
          checked={some}
          onChange={() => onSelect(some ? [] : all)}
        />
        <span className="clip faint">{some ? `${selected.length} selected` : "Select all"}</span>
      </label>
      {some ? (
        <fieldset className="inline fixed" aria-label="Selected tasks">
          <IconButton
            icon={Pin}
            label="Pin"
            shortcut="Shift+P"
            onClick={() => actions.arrange("pin", selected)}
          />
          <IconButton
            icon={ArrowUpToLine}
            label="Move to the top"
            shortcut="Shift+T"
            onClick={() => actions.arrange("top", selected)}
          />
          <IconButton
            icon={ArrowDownToLine}
            label="Move to the bottom"
            shortcut="Shift+B"
            onClick={() => actions.arrange("bottom", selected)}
          />
          <Button icon={X} onClick={() => actions.remove(selected)}>
            Remove
          </Button>
          <Button look="primary" icon={Play} onClick={() => actions.play(selected)}>
            Play
          </Button>
        </fieldset>
      ) : (
        <Button
          look="ghost"
          onClick={() => showDialog(<ClearDialog onClear={() => actions.arrange("clear")} />)}
        >
          Clear Next Up…
        </Button>
      )}
    </footer>
  );
}

function ClearDialog({ onClear }: { onClear: () => void }) {
  function clear() {
    closeDialog();
    onClear();
  }
  return (
    <Dialog title="Clear Next Up?">
      <div className="stack">
        <p>
          This drops every pin and cancels every queued run. Runs under way carry on. The tasks stay to do,
          and autopilot still takes those that are its own.
        </p>
        <footer className="inline">
          <Button data-autofocus look="primary" onClick={clear}>
            Clear
          </Button>
        </footer>
      </div>
    </Dialog>
  );
}
