import { Pencil } from "lucide-react";
import { useEffect, useRef } from "react";
import type { Entity } from "../api/types.gen";
import { useSubmit } from "../api/useSubmit";
import { useDraft } from "../lib/draft";
import { useActions } from "../lib/keys";
import { Age } from "../ui/Age";
import { Button, IconButton } from "../ui/Button";
import { Form } from "../ui/Form";
import { focusPane } from "../ui/List";
import { Markdown } from "../ui/Markdown";
import { saveEdit } from "./actions";
import { isPolicyRecord, nameOf, titleOf } from "./kinds";
import { hasOwnTitle, titleFrom } from "./notes";

type Words = { title: string; body: string };
type Draft = Words & { original: Words };

/** A note's title that is only its first line is left blank, so that it follows an edit. */
const wordsOf = ({ type, title, body }: Entity): Words => ({
  title: type === "note" && !hasOwnTitle({ title, body }) ? "" : title,
  body,
});

/** An edit would falsify a record of what happened, and an agent is named by its tokens. */
const isEditable = (entity: Entity) =>
  !entity.archived &&
  !isPolicyRecord(entity.type) &&
  !["receipt", "decision", "run", "agent"].includes(entity.type);

/** An entity's title and body, to read or to edit. */
export function Text({ entity }: { entity: Entity }) {
  const [draft, setDraft, discard] = useDraft<Draft | null>(`edit.${entity.id}`, null);
  const { title, body } = entity;
  const edit = () => setDraft({ ...wordsOf(entity), original: wordsOf(entity) });
  useActions("This item", [{ label: "Edit", key: "e", icon: Pencil, run: edit }], {
    enabled: isEditable(entity) && !draft,
  });
  function finish() {
    discard();
    focusPane();
  }

  if (draft) return <Editor entity={entity} draft={draft} onChange={setDraft} onDone={finish} />;
  return (
    <div className="stack">
      <div className="title">
        <h2 className="grow" dir="auto">
          {titleOf(entity)}
        </h2>
        {isEditable(entity) && <IconButton icon={Pencil} label="Edit" shortcut="e" onClick={edit} />}
      </div>
      <p className="byline meta">
        {entity.status === "pending"
          ? `${nameOf(entity.decision?.asker ?? entity.author)} asked`
          : nameOf(entity.author)}
        {" · "}
        <Age at={entity.occurred_at ?? entity.created_at} />
      </p>
      {body && body !== title && <Markdown text={body} />}
    </div>
  );
}

type EditorProps = { entity: Entity; draft: Draft; onChange: (draft: Draft) => void; onDone: () => void };

function Editor({ entity, draft, onChange, onDone }: EditorProps) {
  const { submit, busy, error } = useSubmit();
  const titleInput = useRef<HTMLInputElement>(null);
  const bodyInput = useRef<HTMLTextAreaElement>(null);
  const isNote = entity.type === "note";

  // A restored draft must not take the focus from someone walking the list.
  const untouched = useRef(draft.title === draft.original.title && draft.body === draft.original.body);
  useEffect(() => {
    if (untouched.current) (titleInput.current?.value ? titleInput : bodyInput).current?.focus();
  }, []);

  const changed = (["title", "body"] as const).filter((field) => draft[field] !== draft.original[field]);
  const stored = wordsOf(entity);
  const overtaken = changed.some(
    (field) => stored[field] !== draft.original[field] && stored[field] !== draft[field],
  );

  const save = () =>
    submit(async () => {
      const edit = Object.fromEntries(changed.map((field) => [field, draft[field]]));
      if (isNote && !(edit.title ?? stored.title).trim()) edit.title = titleFrom(edit.body ?? stored.body);
      if (changed.length > 0) await saveEdit(entity, { if_revision: entity.revision, ...edit });
      onDone();
    });

  return (
    <Form onSubmit={save} error={error} aria-label="Edit">
      <input
        ref={titleInput}
        className="field title-field"
        aria-label="Title"
        placeholder={isNote ? "Title (optional)" : undefined}
        dir="auto"
        value={draft.title}
        onChange={(event) => onChange({ ...draft, title: event.target.value })}
      />
      <textarea
        ref={bodyInput}
        className="field"
        aria-label="Description"
        placeholder="Describe it. Markdown works."
        dir="auto"
        rows={10}
        value={draft.body}
        onChange={(event) => onChange({ ...draft, body: event.target.value })}
      />
      {overtaken && (
        <div className="card stack" role="alert">
          <p className="warn">Someone changed this while you were editing. Saving replaces their version:</p>
          <p className="strong">{entity.title}</p>
          <Markdown text={entity.body} />
        </div>
      )}
      <div className="inline">
        <Button type="submit" look="primary" disabled={busy}>
          {overtaken ? "Replace their version" : "Save"}
        </Button>
        <Button onClick={onDone}>Cancel</Button>
      </div>
    </Form>
  );
}
