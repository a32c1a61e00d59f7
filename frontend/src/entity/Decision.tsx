import { CircleDot, Reply } from "lucide-react";
import { useRef } from "react";
import { call } from "../api/client";
import type { Entity } from "../api/types.gen";
import { useSubmit } from "../api/useSubmit";
import { useDraft } from "../lib/draft";
import { modKey, useActions } from "../lib/keys";
import { Age } from "../ui/Age";
import { Button } from "../ui/Button";
import { Form } from "../ui/Form";
import { Markdown } from "../ui/Markdown";
import { toast } from "../ui/toast";
import { StatusIcon } from "./icons";
import { labelOf, nameOf } from "./kinds";

type Props = { decision: Entity; onResolved?: (decision: Entity) => void };

/** Answers a pending decision. Nothing shows as answered until the hub has stored it. */
export function DecisionForm({ decision, onResolved }: Props) {
  const { options = [], options_only, if_approved, if_declined } = decision.decision ?? {};
  const [draft, setDraft, discard] = useDraft(`answer.${decision.id}`, { optionId: "", words: "" });
  const { submit, busy, error } = useSubmit();
  const form = useRef<HTMLFormElement>(null);
  const words = draft.words.trim() || undefined;

  const resolve = (outcome: "approved" | "declined") =>
    submit(async () => {
      const option_id = (outcome === "approved" && draft.optionId) || undefined;
      const wordsAreTheAnswer = outcome === "approved" && !option_id;
      await call("decision.resolve", {
        id: decision.id,
        if_revision: decision.revision,
        outcome,
        option_id,
        ...(wordsAreTheAnswer ? { answer: words } : { note: words }),
      });
      discard();
      toast(outcome === "approved" ? "Answer saved" : "Declined");
      onResolved?.(decision);
    });

  const choose = (index: number) => () => {
    const radio = form.current?.querySelectorAll<HTMLElement>("[type=radio]")[index];
    radio?.focus();
    radio?.click();
  };
  useActions("This item", [
    ...options.slice(0, 9).map(({ label }, index) => ({
      label: `Choose: ${label}`,
      key: `${index + 1}`,
      icon: CircleDot,
      run: choose(index),
    })),
    {
      label: "Write an answer",
      key: "r",
      icon: Reply,
      run: () => form.current?.querySelector("textarea")?.focus(),
    },
  ]);

  const unanswered = options.length > 0 && !draft.optionId && (options_only || !words);
  const wordsLabel =
    draft.optionId || options_only
      ? "Add a note"
      : options.length > 0
        ? "Or write your own answer"
        : "Add an answer or a note";
  return (
    <Form ref={form} aria-label="Answer" onSubmit={() => unanswered || resolve("approved")} error={error}>
      {options.length > 0 && (
        <fieldset className="stack" aria-label="Options">
          {options.map((option, index) => (
            <label key={option.id} className="option inline">
              <input
                type="radio"
                name="option"
                checked={draft.optionId === option.id}
                onChange={() => setDraft({ ...draft, optionId: option.id })}
              />
              <span className="grow" dir="auto">
                {option.label}
              </span>
              {index < 9 && <kbd aria-hidden>{index + 1}</kbd>}
            </label>
          ))}
        </fieldset>
      )}
      <textarea
        className="field"
        aria-label={wordsLabel}
        placeholder={`${wordsLabel}…`}
        dir="auto"
        rows={2}
        value={draft.words}
        onChange={(event) => setDraft({ ...draft, words: event.target.value })}
      />
      <div className="outcomes">
        <Button type="submit" look="primary" title={`${modKey}+Enter`} disabled={busy || unanswered}>
          {options.length > 0 ? "Send answer" : "Approve"}
        </Button>
        <p className="faint">{if_approved ?? consequence(decision, "your answer")}</p>
        <Button disabled={busy} onClick={() => resolve("declined")}>
          Decline
        </Button>
        <p className="faint">{if_declined ?? consequence(decision, "that you declined")}</p>
      </div>
      {draft.optionId && !options_only && (
        <div>
          <Button look="ghost" onClick={() => setDraft({ ...draft, optionId: "" })}>
            Answer in my own words instead
          </Button>
        </div>
      )}
    </Form>
  );
}

/** What resolving does, for a decision that does not say so itself. */
function consequence({ decision }: Entity, news: string) {
  const telling = decision?.asker ? `Tells ${decision.asker} ${news}` : `Records ${news}`;
  return decision?.blocking ? `${telling}, and the work stops waiting.` : `${telling}.`;
}

/** How a decision was resolved, if it was. */
export function Answer({ decision: { status, decision } }: { decision: Entity }) {
  if (!decision?.resolved_at) return null;
  return (
    <div className="card stack">
      <p className="inline">
        <StatusIcon status={status} />
        <span className="strong">{labelOf(status)}</span>
        <span className="meta grow">{nameOf(decision.resolved_by ?? "")}</span>
        <Age at={decision.resolved_at} />
      </p>
      {decision.answer && <Markdown text={decision.answer} />}
      {decision.note && <Markdown text={`**Note:** ${decision.note}`} />}
      {decision.unseen && <p className="meta">{decision.asker} is told the next time it calls the hub.</p>}
    </div>
  );
}
