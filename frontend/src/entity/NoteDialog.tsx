import { call } from "../api/client";
import { useSubmit } from "../api/useSubmit";
import { useDraft } from "../lib/draft";
import { modKey } from "../lib/keys";
import { openEntity } from "../lib/url";
import { Button } from "../ui/Button";
import { closeDialog, Dialog, showDialog } from "../ui/Dialog";
import { Form } from "../ui/Form";
import { toast } from "../ui/toast";

export const writeNote = () => showDialog(<NoteDialog />);

function NoteDialog() {
  const [draft, setDraft, discard] = useDraft("new-note", { title: "", body: "" });
  const { submit, busy, error } = useSubmit();
  const save = () =>
    submit(async () => {
      const note = await call("memory.remember", {
        body: draft.body,
        title: draft.title.trim() || undefined,
      });
      discard();
      closeDialog();
      toast("Saved the note");
      openEntity(note.id);
    });
  return (
    <Dialog title="New note">
      <Form onSubmit={save} error={error}>
        <input
          className="field title-field"
          aria-label="Title"
          placeholder="Title (optional)"
          dir="auto"
          value={draft.title}
          onChange={(event) => setDraft({ ...draft, title: event.target.value })}
        />
        <textarea
          data-autofocus
          required
          className="field"
          aria-label="Note"
          placeholder="What should every agent know? Markdown works."
          dir="auto"
          rows={8}
          value={draft.body}
          onChange={(event) => setDraft({ ...draft, body: event.target.value })}
        />
        <footer className="inline">
          <Button type="submit" look="primary" title={`${modKey}+Enter`} disabled={busy}>
            Save note
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}
