import { useQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { call } from "../api/client";
import type { Entity } from "../api/types.gen";
import { useSubmit } from "../api/useSubmit";
import { EntityName } from "../entity/EntityLink";
import { useDraft } from "../lib/draft";
import { modKey } from "../lib/keys";
import { count } from "../lib/words";
import { Button } from "../ui/Button";
import { closeDialog, Dialog, showDialog } from "../ui/Dialog";
import { Form } from "../ui/Form";
import { play } from "./actions";

const mostListed = 8;

/** Shows what a Play would run before it spends anything, and takes instructions for it. */
export const askToPlay = (work: Entity) => showDialog(<PlayDialog work={work} />);

function PlayDialog({ work }: { work: Entity }) {
  const [instructions, setInstructions, discard] = useDraft(`play.${work.id}`, "");
  const { submit, busy, error } = useSubmit();
  const preview = useQuery({
    queryKey: ["play", work.id],
    queryFn: ({ signal }) => call("run.play", { ids: [work.id], dry_run: true }, signal),
    gcTime: 0,
  });
  const { tasks = [], left_out = 0 } = preview.data ?? {};
  const start = () =>
    submit(async () => {
      await play([work.id], { instructions: instructions.trim() || undefined });
      discard();
      closeDialog();
    });
  return (
    <Dialog title={`Play this ${work.type}`}>
      <Form onSubmit={() => tasks.length > 0 && start()} error={error || preview.error?.message || ""}>
        {preview.data && tasks.length === 0 && <p className="faint">Nothing here is left to run.</p>}
        <ol className="stack" aria-label="Tasks that will run">
          {tasks.slice(0, mostListed).map((task) => (
            <li key={task.id} className="inline">
              <EntityName entity={task} />
            </li>
          ))}
        </ol>
        {tasks.length > mostListed && <p className="faint">And {tasks.length - mostListed} more.</p>}
        {left_out > 0 && <p className="faint">That leaves {count(left_out, "task")} for the next Play.</p>}
        <textarea
          data-autofocus
          className="field"
          aria-label="Instructions"
          placeholder="Instructions to add to the prompt (optional)"
          dir="auto"
          rows={3}
          value={instructions}
          onChange={(event) => setInstructions(event.target.value)}
        />
        <footer className="inline">
          <Button
            type="submit"
            look="primary"
            icon={Play}
            title={`${modKey}+Enter`}
            disabled={busy || tasks.length === 0}
          >
            {tasks.length > 1 ? `Play ${tasks.length} tasks` : "Play"}
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}
