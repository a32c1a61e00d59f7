import { useState } from "react";
import { call } from "../../api/client";
import type { Priority } from "../../api/types.gen";
import { useSubmit } from "../../api/useSubmit";
import { choicesOf, priorities } from "../../entity/kinds";
import { useDraft } from "../../lib/draft";
import { modKey } from "../../lib/keys";
import { setParams } from "../../lib/url";
import { Button } from "../../ui/Button";
import { closeDialog, Dialog, showDialog } from "../../ui/Dialog";
import { Form } from "../../ui/Form";
import { Select } from "../../ui/Select";

export const newTicket = () => showDialog(<NewTicket />);

function NewTicket() {
  const [draft, setDraft, discard] = useDraft("new-ticket", { title: "", body: "" });
  const [priority, setPriority] = useState<Priority>("medium");
  // If the pipeline refuses the task, another try must not make a second one.
  const [made, setMade] = useState<string>();
  const { submit, busy, error } = useSubmit();

  const start = () =>
    submit(async () => {
      const { id } = made
        ? await call("entity.update", { id: made, priority, ...draft })
        : await call("entity.create", { type: "task", priority, ...draft });
      setMade(id);
      await call("pipeline.enter", { id });
      discard();
      closeDialog();
      setParams({ open: id, stage: "", q: "" });
    });

  return (
    <Dialog title="New ticket">
      <Form
        onSubmit={start}
        error={error && made ? `The task is in Work, but has not started: ${error}` : error}
      >
        <input
          data-autofocus
          required
          className="field title-field"
          aria-label="Title"
          placeholder="Title"
          dir="auto"
          value={draft.title}
          onChange={({ target }) => setDraft({ ...draft, title: target.value })}
        />
        <textarea
          className="field"
          aria-label="Description"
          placeholder="What should change? Triage picks the repositories, and asks what it must."
          dir="auto"
          rows={5}
          value={draft.body}
          onChange={({ target }) => setDraft({ ...draft, body: target.value })}
        />
        <footer className="inline">
          <Select label="Priority" value={priority} choices={choicesOf(priorities)} onChange={setPriority} />
          <span className="faint grow">Agents start at once, within your budgets.</span>
          <Button type="submit" look="primary" title={`${modKey}+Enter`} disabled={busy}>
            Start
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}
