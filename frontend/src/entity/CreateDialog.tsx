import { useState } from "react";
import { call } from "../api/client";
import type { Entity, Priority, Type } from "../api/types.gen";
import { useSubmit } from "../api/useSubmit";
import { useDraft } from "../lib/draft";
import { modKey } from "../lib/keys";
import { openEntity } from "../lib/url";
import { Button } from "../ui/Button";
import { closeDialog, Dialog, showDialog } from "../ui/Dialog";
import { Form } from "../ui/Form";
import { Select } from "../ui/Select";
import { nameSubjects, offerUndo } from "./edits";
import { choicesOf, mayHold, priorities, workTypes } from "./kinds";
import { ParentSelect } from "./ParentSelect";

export const createWork = (parent?: Entity) => showDialog(<CreateDialog parent={parent} />);

function CreateDialog({ parent }: { parent: Entity | undefined }) {
  const [draft, setDraft, discard] = useDraft("new-work", { title: "", body: "" });
  const [type, setType] = useState<Type>("task");
  const [parentId, setParentId] = useState(parent?.id ?? "");
  const [priority, setPriority] = useState<Priority>("medium");
  const { submit, busy, error } = useSubmit();
  const types = workTypes.filter((level) => !parent || mayHold(parent.type, level));

  function changeType(next: Type) {
    setType(next);
    setParentId(parent?.id ?? "");
  }

  const create = () =>
    submit(async () => {
      const created = await call("entity.create", {
        type,
        priority,
        parent_id: parentId || undefined,
        ...draft,
      });
      discard();
      closeDialog();
      offerUndo(`Created ${nameSubjects([created])}`, [created.ordinal]);
      if (!parent) openEntity(created.id);
    });

  return (
    <Dialog title={`New ${type}`}>
      <Form onSubmit={create} error={error}>
        <input
          data-autofocus
          required
          className="field title-field"
          aria-label="Title"
          placeholder="Title"
          dir="auto"
          value={draft.title}
          onChange={(event) => setDraft({ ...draft, title: event.target.value })}
        />
        <textarea
          className="field"
          aria-label="Description"
          placeholder="What does done look like? Markdown works."
          dir="auto"
          rows={5}
          value={draft.body}
          onChange={(event) => setDraft({ ...draft, body: event.target.value })}
        />
        <footer className="inline">
          <div className="inline fixed">
            <Select label="Type" value={type} choices={choicesOf(types)} onChange={changeType} />
            <Select
              label="Priority"
              value={priority}
              choices={choicesOf(priorities)}
              onChange={setPriority}
            />
          </div>
          <div className="grow">
            {type !== "initiative" && <ParentSelect type={type} value={parentId} onChange={setParentId} />}
          </div>
          <Button type="submit" look="primary" title={`${modKey}+Enter`} disabled={busy}>
            Create {type}
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}
