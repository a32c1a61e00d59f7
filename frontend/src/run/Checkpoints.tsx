import { Save, Undo2 } from "lucide-react";
import { call } from "../api/client";
import type { Entity } from "../api/types.gen";
import { capitalize } from "../lib/words";
import { shortHash } from "../policy/rulings";
import { Age } from "../ui/Age";
import { Button } from "../ui/Button";
import { attempt } from "../ui/toast";
import { askToRollBack, mayRollBack } from "./RollbackDialog";

export function Checkpoints({ run }: { run: Entity }) {
  return (
    <div className="stack">
      <ol className="stack" aria-label="Checkpoints">
        {run.run?.checkpoints?.map((checkpoint) => (
          <li key={checkpoint.at + checkpoint.commit} className="inline">
            <code className="faint">{shortHash(checkpoint.commit)}</code>
            <span className="clip grow">{capitalize(checkpoint.label)}</span>
            <Age at={checkpoint.at} />
            {mayRollBack(run) && (
              <Button look="ghost" icon={Undo2} onClick={() => askToRollBack(run, checkpoint)}>
                Back to here
              </Button>
            )}
          </li>
        ))}
      </ol>
      {run.status === "running" && (
        <div>
          <Button icon={Save} onClick={() => attempt(() => call("run.checkpoint", { id: run.id }))}>
            Save a checkpoint
          </Button>
        </div>
      )}
    </div>
  );
}
