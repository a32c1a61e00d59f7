import { Link } from "wouter";
import { call } from "../api/client";
import { useSubmit } from "../api/useSubmit";
import { useDraft } from "../lib/draft";
import { modKey } from "../lib/keys";
import { urlWith } from "../lib/url";
import { Age } from "../ui/Age";
import { Button } from "../ui/Button";
import { Form } from "../ui/Form";
import { Markdown } from "../ui/Markdown";
import { nameOf } from "./kinds";
import type { Context } from "./Pane";
import { oldestFirst } from "./Related";
import { Section } from "./Section";

export function Comments({ context: { entity, attached } }: { context: Context }) {
  const comments = oldestFirst(attached.filter(({ type }) => type === "comment"));
  // A second text box beside a question would pass for the place to answer it.
  const invitesComments = entity.status !== "pending" && entity.type !== "comment";
  if (!invitesComments && comments.length === 0) return null;
  return (
    <Section title="Comments">
      <div className="stack">
        {comments.map((comment) => (
          <article key={comment.id} className="card">
            <p className="inline">
              <span className="strong clip">{nameOf(comment.author)}</span>
              <Age at={comment.created_at} />
            </p>
            <Markdown text={comment.body || comment.title} />
            {comment.body.endsWith("…") && (
              <Link className="link" href={`~${urlWith({ open: comment.id })}`}>
                Read it all
              </Link>
            )}
          </article>
        ))}
        {invitesComments && <CommentForm parentId={entity.id} />}
      </div>
    </Section>
  );
}

function CommentForm({ parentId }: { parentId: string }) {
  const [body, setBody, discard] = useDraft(`comment.${parentId}`, "");
  const { submit, busy, error } = useSubmit();
  const post = () =>
    submit(async () => {
      await call("entity.create", { type: "comment", parent_id: parentId, body });
      discard();
    });
  return (
    <Form onSubmit={() => body.trim() && post()} error={error}>
      <textarea
        className="field"
        aria-label="Comment"
        placeholder="Leave a comment…"
        dir="auto"
        rows={2}
        value={body}
        onChange={(event) => setBody(event.target.value)}
      />
      {body.trim() && (
        <div>
          <Button type="submit" look="primary" title={`${modKey}+Enter`} disabled={busy}>
            Post comment
          </Button>
        </div>
      )}
    </Form>
  );
}
