import { useRef } from "react";
import { call } from "../../api/client";
import type { Entity } from "../../api/types.gen";
import { useSubmit } from "../../api/useSubmit";
import { CommentCard } from "../../entity/Comments";
import { isClosed } from "../../entity/kinds";
import { oldestFirst } from "../../entity/Related";
import { Section } from "../../entity/Section";
import { useDraft } from "../../lib/draft";
import { modKey, useActions } from "../../lib/keys";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { changeRequest } from "./phases";

export function Conversation({ task, comments }: { task: Entity; comments: Entity[] }) {
  const open = !isClosed(task.status) && !task.archived;
  if (!open && comments.length === 0) return null;
  return (
    <Section title="Comments">
      <div className="stack">
        {oldestFirst(comments).map((comment) => (
          <CommentCard key={comment.id} comment={comment} />
        ))}
        {open && <NoteBox task={task} />}
      </div>
    </Section>
  );
}

function consequence({ flow }: Entity) {
  if (flow?.step === "split") return "Every open part runs again with it. Open a part to ask that one alone.";
  if (flow?.pull) return "The agent runs again with it, on the same pull request.";
  return "The next run is given it.";
}

function NoteBox({ task }: { task: Entity }) {
  const [body, setBody, discard] = useDraft(`changes.${task.id}`, "");
  const { submit, busy, error } = useSubmit();
  const field = useRef<HTMLTextAreaElement>(null);
  useActions("This item", [{ label: "Ask for changes", key: "f", run: () => field.current?.focus() }]);
  const ask = () =>
    submit(async () => {
      await call("entity.create", { type: "comment", kind: changeRequest, parent_id: task.id, body });
      discard();
    });
  return (
    <Form onSubmit={() => body.trim() && ask()} error={error}>
      <textarea
        ref={field}
        className="field"
        aria-label="Note for the agent"
        placeholder="What should the agent change?"
        dir="auto"
        rows={2}
        value={body}
        onChange={({ target }) => setBody(target.value)}
      />
      <div className="inline">
        <Button type="submit" title={`${modKey}+Enter`} disabled={busy || !body.trim()}>
          Ask for changes
        </Button>
        <p className="faint">{consequence(task)}</p>
      </div>
    </Form>
  );
}
