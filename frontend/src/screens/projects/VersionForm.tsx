import { Archive } from "lucide-react";
import { useState } from "react";
import { call, type Input } from "../../api/client";
import type { Entity } from "../../api/types.gen";
import { useSubmit } from "../../api/useSubmit";
import { useDraft } from "../../lib/draft";
import { Button } from "../../ui/Button";
import { Checklist } from "../../ui/Checklist";
import { closeDialog, Dialog, showDialog } from "../../ui/Dialog";
import { Captioned, Check, Field } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { type Choice, Select } from "../../ui/Select";
import { toast } from "../../ui/toast";
import { type Overview, versionName, versionTitle } from "./project";

type Saved = Input<"version.save">;
type Item = NonNullable<Saved["items"]>[number];
type Fields = ReturnType<typeof fieldsOf>;

const comparators: Choice<NonNullable<Saved["metric_comparator"]>>[] = [
  { value: "gte", label: "At least the target" },
  { value: "lte", label: "At most the target" },
  { value: "eq", label: "Exactly the target" },
];

/** What the form holds, in which numbers are text. */
function fieldsOf(milestone: Entity | undefined) {
  const version = milestone?.version;
  return {
    name: "",
    title: milestone ? versionTitle(milestone) : "",
    items: (version?.items ?? []) as Item[],
    paused: milestone?.paused ?? false,
    success_criteria: version?.success_criteria ?? "",
    measured: String(version?.metric_current ?? ""),
    target: String(version?.metric_target ?? ""),
    metric_comparator: version?.metric_comparator ?? "gte",
  };
}

function inputOf({ name: _name, measured, target, items, ...rest }: Partial<Fields>) {
  return {
    ...rest,
    items: items?.filter(({ title }) => title.trim()),
    metric_current: measured ? Number(measured) : undefined,
    metric_target: target ? Number(target) : undefined,
    clear_metric_current: measured === "",
    clear_metric_target: target === "",
  };
}

export const editVersion = (overview: Overview, milestone?: Entity) =>
  showDialog(<VersionForm overview={overview} milestone={milestone} />);

function VersionForm({
  overview: { project, components, versions },
  milestone,
}: {
  overview: Overview;
  milestone?: Entity;
}) {
  // Only edits are held, so that saving keeps what has been changed elsewhere meanwhile.
  const [edits, setEdits, discard] = useDraft<Partial<Fields>>(`version.${(milestone ?? project).id}`, {});
  const [parent, setParent] = useState((milestone ?? versions[0]?.milestone)?.parent_id ?? project.id);
  const { submit, busy, error } = useSubmit();
  const draft = { ...fieldsOf(milestone), ...edits };
  const set = (change: Partial<Fields>) => setEdits({ ...edits, ...change });
  const text = (key: "name" | "title" | "success_criteria" | "measured" | "target") => ({
    value: draft[key],
    set: (value: string) => set({ [key]: value }),
  });
  function close() {
    discard();
    closeDialog();
  }

  const save = () =>
    submit(async () => {
      const name = draft.name.trim().replace(/^v(?=\d)/i, "");
      if (
        versions.some(({ milestone }) => milestone.parent_id === parent && milestone.version?.name === name)
      ) {
        throw new Error(`this roadmap has a version ${name} already; edit that one, or choose another name`);
      }
      const { message } = await call("version.save", {
        id: project.id,
        version: milestone?.id ?? name,
        component_id: parent,
        ...inputOf(edits),
      });
      close();
      toast(message || "Version saved");
    });
  const remove = ({ id }: Entity) =>
    submit(async () => {
      await call("version.delete", { id: project.id, version: id });
      close();
      toast("Archived the version and its tickets", { undo: () => call("entity.restore", { id }) });
    });

  return (
    <Dialog title={milestone ? `Edit ${versionName(milestone)}` : "New version"}>
      <Form onSubmit={save} error={error}>
        <div className="fields">
          {!milestone && <Field first required label="Version" placeholder="0.2" {...text("name")} />}
          <div className={milestone && "wide"}>
            <Field first label="Title" {...text("title")} />
          </div>
          {!milestone && components.length > 0 && (
            <Captioned caption="Roadmap of">
              <Select
                label="Roadmap of"
                value={parent}
                choices={[
                  { value: project.id, label: "The whole project" },
                  ...components.map(({ id, title }) => ({ value: id, label: title })),
                ]}
                onChange={setParent}
              />
            </Captioned>
          )}
          <Checklist<Item>
            noun="item"
            lines={draft.items}
            text="title"
            tick="done"
            blank={{ title: "" }}
            set={(items) => set({ items })}
          />
          <Field
            label="Success criteria"
            rows={2}
            placeholder="If you give any, it ships only once the measurement meets the target."
            {...text("success_criteria")}
          />
          <div className="wide metric-fields">
            <Field label="Measured" type="number" step="any" {...text("measured")} />
            <Captioned caption="Must be">
              <Select
                label="Must be"
                value={draft.metric_comparator}
                choices={comparators}
                onChange={(metric_comparator) => set({ metric_comparator })}
              />
            </Captioned>
            <Field label="Target" type="number" step="any" {...text("target")} />
          </div>
          <Check checked={draft.paused} set={(paused) => set({ paused })}>
            Pause its loop: no run starts on its tickets
          </Check>
        </div>
        <footer className="inline">
          {milestone && (
            <Button look="ghost" icon={Archive} disabled={busy} onClick={() => remove(milestone)}>
              Archive
            </Button>
          )}
          <span className="grow" />
          <Button onClick={close}>Cancel</Button>
          <Button type="submit" look="primary" disabled={busy}>
            Save version
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}
