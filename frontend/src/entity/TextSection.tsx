import { Pencil, Plus } from "lucide-react";
import { useId } from "react";
import { flushSync } from "react-dom";
import { useRefresh } from "../api/queries";
import { useSubmit } from "../api/useSubmit";
import { useDraft } from "../lib/draft";
import { capitalize } from "../lib/words";
import { Button, IconButton } from "../ui/Button";
import { Form } from "../ui/Form";
import { Markdown } from "../ui/Markdown";
import { Section } from "./Section";

type Props = {
  /** The entity that has the text. */
  id: string;
  noun: string;
  title?: string;
  placeholder: string;
  value: string | undefined;
  save: (text: string) => Promise<unknown>;
  /** While it is empty, it is no more than a button. */
  optional?: boolean;
};

/** One long text of an entity, to read or to edit. */
export function TextSection({
  id,
  noun,
  title = capitalize(noun),
  placeholder,
  value = "",
  save,
  optional,
}: Props) {
  const [draft, setDraft, discard] = useDraft<string | null>(`${noun}.${id}`, null);
  const { submit, busy, error } = useSubmit();
  const refresh = useRefresh();
  const [fieldId, openerId] = [useId(), useId()];

  // Only this takes the focus: a restored draft must not take it from someone walking the list.
  function edit() {
    flushSync(() => setDraft(value));
    document.getElementById(fieldId)?.focus();
  }
  function close() {
    flushSync(discard);
    document.getElementById(openerId)?.focus();
  }
  const store = () =>
    submit(async () => {
      await save(draft?.trim() ?? "");
      await refresh();
      close();
    });

  const label = `${value ? "Edit the" : "Add"} ${noun}`;
  if (optional && !value && draft === null) {
    return (
      <Button id={openerId} look="ghost" icon={Plus} aria-label={label} onClick={edit}>
        {title}
      </Button>
    );
  }
  const action = draft === null && (
    <IconButton id={openerId} icon={value ? Pencil : Plus} label={label} onClick={edit} />
  );
  return (
    <Section title={title} action={action}>
      {draft === null ? (
        value && <Markdown text={value} />
      ) : (
        <Form onSubmit={store} error={error}>
          <textarea
            id={fieldId}
            className="field"
            aria-label={capitalize(noun)}
            placeholder={placeholder}
            dir="auto"
            rows={4}
            value={draft}
            onChange={(event) => setDraft(event.target.value)}
          />
          <div className="inline">
            <Button type="submit" look="primary" disabled={busy}>
              Save {noun}
            </Button>
            <Button onClick={close}>Cancel</Button>
          </div>
        </Form>
      )}
    </Section>
  );
}
