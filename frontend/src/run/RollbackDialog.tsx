import { useState } from "react";
import { call, type Output } from "../api/client";
import type { Entity } from "../api/types.gen";
import { useSubmit } from "../api/useSubmit";
import { Section } from "../entity/Section";
import { capitalize } from "../lib/words";
import { Button } from "../ui/Button";
import { closeDialog, Dialog, showDialog } from "../ui/Dialog";
import { Form } from "../ui/Form";
import { isLive, type Job } from "./runs";

type Checkpoint = NonNullable<Job["checkpoints"]>[number];

export const mayRollBack = (run: Entity) =>
  !isLive(run) && run.status !== "rolled_back" && Boolean(run.run?.checkpoints?.length);

/** A rollback has no undo, so it asks first. */
export const askToRollBack = (run: Entity, to?: Checkpoint) =>
  showDialog(<RollbackDialog run={run} to={to} />);

function RollbackDialog({ run, to }: { run: Entity; to?: Checkpoint }) {
  const [undone, setUndone] = useState<Output<"run.rollback">>();
  const { submit, busy, error } = useSubmit();
  const rollBack = () =>
    submit(async () => setUndone(await call("run.rollback", { id: run.id, checkpoint: to?.commit })));
  return (
    <Dialog title={undone ? "Rolled back" : "Roll this run back?"}>
      <Form onSubmit={undone ? closeDialog : rollBack} error={error}>
        {undone ? (
          <>
            <p>Its files are as they were.</p>
            <Edits title="Undone" edits={undone.reverted} />
            <Edits title="Left in place" edits={undone.kept} />
          </>
        ) : (
          <p>
            Its files go back to {to ? `the checkpoint “${to.label}”` : "how they were when it started"}, and
            its later edits to your work are undone. Edits that someone has changed since are left in place.
          </p>
        )}
        <footer className="inline">
          {!undone && <Button onClick={closeDialog}>Keep it</Button>}
          <Button data-autofocus type="submit" look="primary" aria-busy={busy}>
            {undone ? "Done" : "Roll back"}
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}

function Edits({ title, edits }: { title: string; edits: string[] }) {
  if (edits.length === 0) return null;
  return (
    <Section title={title}>
      {[...new Set(edits)].map((edit) => (
        <p key={edit} className="reason">
          {capitalize(edit)}
        </p>
      ))}
    </Section>
  );
}
