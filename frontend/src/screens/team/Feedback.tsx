import { Flag, ThumbsUp } from "lucide-react";
import { Link } from "wouter";
import { call, hasStatus } from "../../api/client";
import { useLive, useLivePages } from "../../api/queries";
import type { Entity } from "../../api/types.gen";
import { useSubmit } from "../../api/useSubmit";
import { nameOf } from "../../entity/kinds";
import { Section } from "../../entity/Section";
import { useDraft } from "../../lib/draft";
import { modKey } from "../../lib/keys";
import { urlWith } from "../../lib/url";
import { Age } from "../../ui/Age";
import { Button } from "../../ui/Button";
import { Check } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Markdown } from "../../ui/Markdown";
import { Pending, Problem } from "../../ui/states";
import { Tabs } from "../../ui/Tabs";
import { attempt, toast } from "../../ui/toast";
import { displayName, type Organisation, type Standing } from "./roster";

type Props = { member: Entity; values: Organisation["values"] };
type Draft = { type: "kudos" | "flag"; note: string; values: string[] };

const types = [
  { value: "kudos" as const, label: "Kudos" },
  { value: "flag" as const, label: "Flag" },
];

export function Feedback({ member, values }: Props) {
  const agent = member.title;
  const { items, error, loadMore } = useLivePages("team.feedback_list", { agent });
  const told = useLive("team.feedback_list", { agent, limit: 1 }).data?.summary?.text;
  return (
    <>
      <FeedbackForm member={member} values={values} />
      {!items && <Pending error={error} />}
      {items && items.length > 0 && (
        <Section title="Kudos and flags">
          <ul className="boxes">
            {items.map(({ comment }) => (
              <Item key={comment.id} comment={comment} />
            ))}
          </ul>
          {loadMore && (
            <Button look="ghost" onClick={loadMore}>
              Show older ones
            </Button>
          )}
        </Section>
      )}
      {told && (
        <Section title="What it adds up to">
          <div className="card">
            <Markdown text={told} />
          </div>
        </Section>
      )}
    </>
  );
}

function FeedbackForm({ member, values }: Props) {
  const [draft, setDraft, discard] = useDraft<Draft>(`feedback.${member.id}`, {
    type: "kudos",
    note: "",
    values: [],
  });
  const { submit, busy, error } = useSubmit();
  const titles = [...new Set(values.map(({ title }) => title))];
  const give = () =>
    submit(async () => {
      await call("team.feedback", {
        ...draft,
        agent: member.title,
        values: titles.filter((title) => draft.values.includes(title)),
      });
      discard();
    });
  const tag = (title: string, on: boolean) =>
    setDraft({
      ...draft,
      values: on ? [...draft.values, title] : draft.values.filter((had) => had !== title),
    });
  return (
    <Form aria-label="Give feedback" onSubmit={give} error={error}>
      <textarea
        data-autofocus
        required
        className="field"
        rows={2}
        dir="auto"
        aria-label="What they did"
        placeholder={
          draft.type === "kudos" ? "What should they do more of?" : "What should they do differently?"
        }
        value={draft.note}
        onChange={({ target }) => setDraft({ ...draft, note: target.value })}
      />
      <fieldset className="inline wrap value-tags" aria-label="Values">
        {titles.map((title) => (
          <Check key={title} checked={draft.values.includes(title)} set={(on) => tag(title, on)}>
            {title}
          </Check>
        ))}
        {titles.length === 0 && (
          <Link className="link" href="/team/?view=mission">
            Name your values to tag feedback with them
          </Link>
        )}
      </fieldset>
      <div className="inline">
        <Tabs
          label="Kind of feedback"
          value={draft.type}
          choices={types}
          onChange={(type) => setDraft({ ...draft, type })}
        />
        <span className="grow" />
        <Button type="submit" look="primary" title={`${modKey}+Enter`} disabled={busy}>
          {draft.type === "kudos" ? "Give kudos" : "Raise a flag"}
        </Button>
      </div>
    </Form>
  );
}

function Item({ comment: { id, author, body, labels, feedback, created_at } }: { comment: Entity }) {
  const [Icon, tone, word] = feedback?.type === "flag" ? [Flag, "warn", "Flag"] : [ThumbsUp, "good", "Kudos"];
  const dismiss = () =>
    attempt(async () => {
      await call("team.feedback_confirm", { id, dismiss: true });
      toast("Dismissed", { undo: () => call("entity.restore", { id }) });
    });
  return (
    <li className="stack">
      <div className="inline wrap">
        <span className={`health ${tone}`}>
          <Icon aria-hidden /> {word}
        </span>
        <span className="meta">{nameOf(author)}</span>
        <Age at={created_at} />
        {labels?.map((label) => (
          <span key={label} className="tag">
            {label}
          </span>
        ))}
        <span className="inline trailing">
          {!feedback?.confirmed && (
            <Button onClick={() => attempt(() => call("team.feedback_confirm", { id }))}>Confirm</Button>
          )}
          <Button look="ghost" onClick={dismiss}>
            Dismiss
          </Button>
        </span>
      </div>
      <p className="reason" dir="auto">
        {body}
      </p>
      {!feedback?.confirmed && <p className="meta">It counts once you confirm it.</p>}
    </li>
  );
}

const mostNamed = 5;

/** Leads to the members on whom agents have left feedback. */
export function WaitingFeedback({ members }: { members: Standing[] }) {
  const { data, error } = useLive("team.feedback_list", { waiting: true });
  // A lost connection has its banner.
  if (error && !hasStatus(error, 0)) return <Problem message={error.message} />;
  const names = new Set(data?.items.map(({ agent }) => agent));
  const concerned = members.filter(({ entity }) => names.has(entity.title));
  if (concerned.length === 0) return null;
  return (
    <p className="inline wrap waiting-feedback">
      <span className="faint">Feedback to confirm for</span>
      {concerned.slice(0, mostNamed).map(({ entity }) => (
        <Link key={entity.id} className="link" href={`~${urlWith({ open: entity.id, part: "feedback" })}`}>
          {displayName(entity)}
        </Link>
      ))}
      {concerned.length > mostNamed && <span className="faint">and others</span>}
    </p>
  );
}
