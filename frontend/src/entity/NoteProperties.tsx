import type { Entity } from "../api/types.gen";
import { Select } from "../ui/Select";
import { type Edit, saveEdit, togglePin, update } from "./actions";
import { ReferenceTag, RuleTag } from "./NoteTags";
import { dayOf, expiryOn, importances, isExpired, isRule, usualImportance } from "./notes";
import { Check, Property, TextProperty } from "./Properties";
import { ScopeSelect } from "./ScopeSelect";

const never = "0001-01-01T00:00:00Z";

/** How a note reaches agents, each field saved as it is changed. */
export function NoteProperties({ note }: { note: Entity }) {
  const save = (edit: Edit) => saveEdit(note, edit);
  return (
    <dl className="properties editable">
      <Property name="Told as" wide>
        <div className="inline inset">
          <Standing note={note} />
        </div>
      </Property>
      <Property name="Applies to">
        <ScopeSelect quiet value={note} onChange={(ties) => update(note, ties)} />
      </Property>
      <Property name="Importance">
        <Select
          quiet
          label="Importance"
          value={String(note.importance ?? usualImportance)}
          choices={importances}
          onChange={(importance) => update(note, { importance: Number(importance) })}
        />
      </Property>
      <TextProperty name="Category" value={note.kind} save={(kind) => save({ kind })} />
      <TextProperty name="Topic" value={note.topic} save={(topic) => save({ topic })} />
      <TextProperty
        name="Expires"
        type="date"
        value={note.expires_at && dayOf(note.expires_at)}
        save={(day) => save({ expires_at: day ? expiryOn(day) : never })}
      />
      <Property name="Pinned">
        <Check label="Lead every brief" checked={note.pinned} onChange={() => togglePin(note)} />
      </Property>
    </dl>
  );
}

function Standing({ note }: { note: Entity }) {
  if (isExpired(note)) return <span className="warn">It has expired, so agents are no longer told.</span>;
  const rule = isRule(note);
  return (
    <>
      {rule ? <RuleTag pinned={note.pinned} /> : <ReferenceTag />}
      <span className="faint">{rule ? "Agents are to follow it." : "Pin it to make it a rule."}</span>
    </>
  );
}
