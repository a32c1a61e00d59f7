import { call } from "../api/client";
import { useLive } from "../api/queries";
import type { Entity } from "../api/types.gen";
import { Problem } from "../ui/states";
import { saveEdit, update } from "./actions";
import { nameOf } from "./kinds";
import type { Context } from "./Pane";
import { Section } from "./Section";
import { TextSection } from "./TextSection";

const texts = [
  { field: "constraints", noun: "constraints", placeholder: "What must the work keep to?" },
  { field: "context", noun: "context", placeholder: "Background for whoever does it." },
  { field: "test_plan", noun: "test plan", placeholder: "How is it to be tested?" },
  { field: "review_notes", noun: "review notes", placeholder: "How was it tested? This counts as proof." },
] as const;

/** What the board knows of a task. */
export function Ticket({ context: { entity, ancestors } }: { context: Context }) {
  const { id } = entity;
  const { data, error } = useLive("task.ticket", { id });
  const values = { ...entity.ticket, review_notes: data?.review_notes };
  const titles: Record<string, string | undefined> = {
    test_plan: values.test_plan && data?.tester && `Test plan · tested by ${nameOf(data.tester)}`,
  };
  return (
    <>
      <div className="ticket">
        {texts.map(({ field, ...words }) => (
          <TextSection
            key={field}
            optional
            id={id}
            title={titles[field] || undefined}
            value={values[field]}
            // Review notes are kept as a receipt, which is no edit to undo.
            save={(text) =>
              field === "review_notes"
                ? call("entity.update", { id, review_notes: text })
                : saveEdit(entity, { [field]: text })
            }
            {...words}
          />
        ))}
      </div>
      {error && <Problem message={error.message} />}
      <Outcomes task={entity} project={ancestors.find((ancestor) => ancestor.project)} />
    </>
  );
}

function Outcomes({ task, project }: { task: Entity; project: Entity | undefined }) {
  const linked = new Set(task.ticket?.outcome_ids);
  const outcomes = project?.project?.outcomes?.filter(({ id, done_at }) => linked.has(id) || !done_at) ?? [];
  if (outcomes.length === 0) return null;
  const toggle = (id: string) =>
    update(task, { outcome_ids: [...linked.symmetricDifference(new Set([id]))] });
  return (
    <Section title="Serves these outcomes">
      <div className="stack">
        {outcomes.map(({ id, text }) => (
          <label key={id} className="inline reason">
            <input className="fixed" type="checkbox" checked={linked.has(id)} onChange={() => toggle(id)} />
            {text}
          </label>
        ))}
      </div>
    </Section>
  );
}
