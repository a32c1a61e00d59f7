import { Plus, X } from "lucide-react";
import { useRef } from "react";
import { flushSync } from "react-dom";
import { call } from "../../api/client";
import { useRefresh } from "../../api/queries";
import { workspaceId } from "../../api/workspace";
import { useDraft } from "../../lib/draft";
import { Button, IconButton } from "../../ui/Button";
import { Field } from "../../ui/Field";
import type { Organisation } from "./roster";

type Charter = Pick<Organisation, "name" | "mission" | "values">;

const mostValues = 20;

/** The name, mission and values with their unsaved edits. Only what was edited is saved. */
export function useCharter({ name, mission, values }: Organisation) {
  const [edits, setEdits, discard] = useDraft<Partial<Charter>>(`charter.${workspaceId.get()}`, {});
  const refresh = useRefresh();
  const stored = { name, mission, values };
  const draft = { ...stored, ...edits };
  return {
    draft,
    discard,
    changed: JSON.stringify(draft) !== JSON.stringify(stored),
    set: (change: Partial<Charter>) => setEdits({ ...edits, ...change }),
    async save() {
      await call("team.charter", { ...edits, values: edits.values?.filter(({ title }) => title.trim()) });
      await refresh();
      discard();
    },
  };
}

export function CharterFields({ draft: { name, mission, values }, set }: ReturnType<typeof useCharter>) {
  const list = useRef<HTMLFieldSetElement>(null);
  function add() {
    flushSync(() => set({ values: [...values, { title: "" }] }));
    list.current?.querySelector<HTMLElement>(".value-row:last-of-type input")?.focus();
  }
  return (
    <>
      <Field first required label="Name" value={name} set={(name) => set({ name })} />
      <Field
        label="Mission"
        rows={3}
        placeholder="What you are here to do, in a sentence or two"
        value={mission}
        set={(mission) => set({ mission })}
      />
      <fieldset ref={list} className="stack" aria-label="Values">
        <span className="meta">Values, which you tag feedback with</span>
        {values.map((value, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a value is known only by its place
          <div key={index} className="value-row">
            <input
              className="field"
              dir="auto"
              aria-label={`Value ${index + 1}`}
              placeholder="Ownership"
              required={Boolean(value.description)}
              value={value.title}
              onChange={({ target }) =>
                set({ values: values.with(index, { ...value, title: target.value }) })
              }
            />
            <input
              className="field"
              dir="auto"
              aria-label={`What value ${index + 1} means`}
              placeholder="What it means in practice"
              value={value.description ?? ""}
              onChange={({ target }) =>
                set({ values: values.with(index, { ...value, description: target.value }) })
              }
            />
            <IconButton
              icon={X}
              label={`Remove value ${index + 1}`}
              onClick={() => set({ values: values.toSpliced(index, 1) })}
            />
          </div>
        ))}
        <p>
          <Button icon={Plus} disabled={values.length >= mostValues} onClick={add}>
            Add a value
          </Button>
        </p>
      </fieldset>
    </>
  );
}
