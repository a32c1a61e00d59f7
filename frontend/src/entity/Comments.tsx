import { useState } from "react";
import { Link } from "wouter";
import { call, type Output } from "../api/client";
import type { Entity } from "../api/types.gen";
import { useSubmit } from "../api/useSubmit";
import { useDraft } from "../lib/draft";
import { modKey } from "../lib/keys";
import { urlWith } from "../lib/url";
import { listed } from "../lib/words";
import { Age } from "../ui/Age";
import { Button } from "../ui/Button";
import { Form } from "../ui/Form";
import { Markdown } from "../ui/Markdown";
import { nameOf } from "./kinds";
import { MentionField } from "./MentionField";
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
          <CommentCard key={comment.id} comment={comment} />
        ))}
        {invitesComments && <CommentForm subject={entity} />}
      </div>
    </Section>
  );
}

export function CommentCard({ comment }: { comment: Entity }) {
  return (
    <article className="card">
      <p className="inline">
        <span className="strong clip">{nameOf(comment.claimed_name ?? comment.author)}</span>
        {comment.claimed_name && <span className="meta">through {comment.author}</span>}
        {comment.kind === "handoff" && <span className="tag">Handoff</span>}
        {comment.kind === "change-request" && comment.author_kind !== "agent" && (
          <span className="tag">Asks for changes</span>
        )}
        {comment.kind === "aside" && (
          <span className="meta warn" title="Its author is not among the pipeline's people">
            Not given to agents
          </span>
        )}
        <Age at={comment.occurred_at ?? comment.created_at} />
      </p>
      <Markdown text={comment.body || comment.title} />
      {comment.body.endsWith("…") && (
        <Link className="link" href={`~${urlWith({ open: comment.id })}`}>
          Read it all
        </Link>
      )}
    </article>
  );
}

/** Says who a comment woke, and why the others that it names were not. */
function whoWoke({ mentions }: Output<"task.comment">) {
  const woken = mentions.filter(({ woken }) => woken).map(({ agent }) => agent);
  const asleep = mentions
    .filter(({ woken }) => !woken)
    .map(({ agent, reason }) => `${agent} was not woken. ${reason}`);
  return [
    ...(woken.length > 0 ? [`Woke ${listed(woken)}, to start as the automation level allows.`] : []),
    ...asleep,
  ].join(" ");
}

function CommentForm({ subject: { id, type, assignee } }: { subject: Entity }) {
  const [body, setBody, discard] = useDraft(`comment.${id}`, "");
  const [news, setNews] = useState("");
  const { submit, busy, error } = useSubmit();
  const isTask = type === "task";
  const post = () =>
    submit(async () => {
      if (isTask) setNews(whoWoke(await call("task.comment", { id, body })));
      else await call("entity.create", { type: "comment", parent_id: id, body });
      discard();
    });
  const handOff = () =>
    submit(async () => {
      await call("task.handoff", { id, message: body });
      setNews(`Handed off. It heads the next prompt of ${assignee}.`);
      discard();
    });
  return (
    <Form onSubmit={() => body.trim() && post()} error={error}>
      <MentionField
        label="Comment"
        placeholder={isTask ? "Leave a comment. An @name wakes that teammate." : "Leave a comment…"}
        value={body}
        onChange={setBody}
      />
      {body.trim() && (
        <div className="inline">
          <Button type="submit" look="primary" title={`${modKey}+Enter`} disabled={busy}>
            Post comment
          </Button>
          {isTask && assignee && (
            <Button title="Puts it at the head of their next prompt" disabled={busy} onClick={handOff}>
              Hand off to {assignee}
            </Button>
          )}
        </div>
      )}
      <p className="faint reason" role="status">
        {!body && news}
      </p>
    </Form>
  );
}
