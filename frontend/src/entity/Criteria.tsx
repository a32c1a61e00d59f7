import { Pencil, Plus } from "lucide-react";
import { useId } from "react";
import { flushSync } from "react-dom";
import { call } from "../api/client";
import type { Entity } from "../api/types.gen";
import { useSubmit } from "../api/useSubmit";
import { useDraft } from "../lib/draft";
import { Button, IconButton } from "../ui/Button";
import { Form } from "../ui/Form";
import { Markdown } from "../ui/Markdown";
import { Section } from "./Section";

/** The acceptance criteria, which every run's prompt carries. */
export function Criteria({ work: { id, done_when = "" } }: { work: Entity }) {
  const [draft, setDraft, discard] = useDraft<string | null>(`criteria.${id}`, null);
  const { submit, busy, error } = useSubmit();
  const fieldId = useId();

  // Only this takes the focus: a restored draft must not take it from someone walking the list.
  function edit() {
    flushSync(() => setDraft(done_when));
    document.getElementById(fieldId)?.focus();
  }
  const save = () =>
    submit(async () => {
      await call("entity.update", { id, done_when: draft?.trim() });
      discard();
    });

  const action = draft === null && (
    <IconButton
      icon={done_when ? Pencil : Plus}
      label={`${done_when ? "Edit the" : "Add"} acceptance criteria`}
      onClick={edit}
    />
  );
  return (
    <Section title="Done when" action={action}>
      {draft === null ? (
        done_when && <Markdown text={done_when} />
      ) : (
        <Form onSubmit={save} error={error}>
          <textarea
            id={fieldId}
            className="field"
            aria-label="Acceptance criteria"
            placeholder="What must be true for this to be done? Every run is told."
            dir="auto"
            rows={4}
            value={draft}
            onChange={(event) => setDraft(event.target.value)}
          />
          <div className="inline">
            <Button type="submit" look="primary" disabled={busy}>
              Save criteria
            </Button>
            <Button onClick={discard}>Cancel</Button>
          </div>
        </Form>
      )}
    </Section>
  );
}
