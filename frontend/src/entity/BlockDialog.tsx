import { useState } from "react";
import { call } from "../api/client";
import type { Status } from "../api/types.gen";
import { useSubmit } from "../api/useSubmit";
import { Button } from "../ui/Button";
import { closeDialog, Dialog, showDialog } from "../ui/Dialog";
import { Form } from "../ui/Form";
import type { Subject } from "../ui/selection";
import { update } from "./actions";
import { nameSubjects, offerUndo } from "./edits";

/** Work is blocked only for a reason, so that move asks for one. */
export function moveToStatus(work: Subject, status: Status) {
  if (status === work.status) return;
  if (status === "blocked") showDialog(<BlockDialog work={work} />);
  else update(work, { status });
}

function BlockDialog({ work }: { work: Subject }) {
  const [reason, setReason] = useState("");
  const { submit, busy, error } = useSubmit();
  const block = () =>
    submit(async () => {
      const blocker = await call("entity.create", {
        type: "blocker",
        parent_id: work.id,
        title: reason.trim(),
      });
      closeDialog();
      offerUndo(`Marked ${nameSubjects([work])} blocked`, [blocker.ordinal]);
    });
  return (
    <Dialog title={`What blocks this ${work.type}?`}>
      <Form onSubmit={block} error={error}>
        <input
          data-autofocus
          required
          className="field"
          aria-label="Reason"
          placeholder="For example: waiting for the bank to open the account"
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
        <footer className="inline">
          <Button type="submit" look="primary" disabled={busy}>
            Mark blocked
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}
