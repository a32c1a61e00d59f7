import type { Entity } from "../../api/types.gen";
import { DecisionForm } from "../../entity/Decision";
import { StatusIcon } from "../../entity/icons";
import { labelOf, nameOf } from "../../entity/kinds";
import { oldestFirst } from "../../entity/Related";
import { Section } from "../../entity/Section";
import { setParams, useParam } from "../../lib/url";
import { Button } from "../../ui/Button";
import { Markdown } from "../../ui/Markdown";

const focusPane = () => document.querySelector<HTMLElement>(".pane-body")?.focus({ preventScroll: true });

/** One question at a time has a form, so that the keys which answer have one meaning. */
export function Questions({ decisions }: { decisions: Entity[] }) {
  const chosen = useParam("question");
  const questions = oldestFirst(decisions.filter(({ status }) => status !== "cancelled"));
  const pending = questions.filter(({ status }) => status === "pending");
  const current = pending.find(({ id }) => id === chosen) ?? pending[0];
  if (questions.length === 0) return null;

  function choose({ id }: Entity) {
    setParams({ question: id }, { replace: true });
    focusPane();
  }
  return (
    <Section title="Questions">
      <ul className="boxes">
        {questions.map((question) => (
          <li key={question.id} className="stack">
            <div className="inline">
              <StatusIcon status={question.status} />
              <p className="strong grow reason" dir="auto">
                {question.title}
              </p>
              {question.status === "pending" && question !== current && (
                <Button onClick={() => choose(question)}>Answer</Button>
              )}
            </div>
            {question === current && question.body && <Markdown text={question.body} />}
            {question === current && <DecisionForm decision={question} onResolved={focusPane} />}
            <Settled {...question} />
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Settled({ status, decision }: Entity) {
  if (!decision?.resolved_at) return null;
  return (
    <p className="reason settled" dir="auto">
      <span className="faint">{nameOf(decision.resolved_by ?? "")}: </span>
      {decision.answer || labelOf(status)} {decision.note && <span className="faint">{decision.note}</span>}
    </p>
  );
}
