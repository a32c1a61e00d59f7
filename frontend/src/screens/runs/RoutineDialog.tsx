import { useId } from "react";
import { call, type Input } from "../../api/client";
import type { Entity } from "../../api/types.gen";
import { useSubmit } from "../../api/useSubmit";
import { ParentSelect } from "../../entity/ParentSelect";
import { Property } from "../../entity/Properties";
import { useDraft } from "../../lib/draft";
import { modKey } from "../../lib/keys";
import { useRepositories } from "../../run/queries";
import { levelChoices, runtimeChoices } from "../../run/runs";
import { Button } from "../../ui/Button";
import { closeDialog, Dialog, showDialog } from "../../ui/Dialog";
import { Form } from "../../ui/Form";
import { Select } from "../../ui/Select";
import { nameSchedule, usualSchedules } from "./schedules";

type Fields = Input<"routine.save">;

const blank: Fields = { title: "", body: "", schedule: "0 9 * * 1-5", level: "auto" };

export function fieldsOf(routine: Entity): Fields {
  const { id, title, body, schedule = "", parent_id, level, repository_id, runtime, status } = routine;
  return {
    id,
    title,
    body,
    schedule,
    parent_id,
    level,
    repository_id,
    runtime: runtime as Fields["runtime"],
    off: status === "off",
  };
}

export const editRoutine = (routine?: Entity) => showDialog(<RoutineDialog routine={routine} />);

function RoutineDialog({ routine }: { routine?: Entity }) {
  const [draft, setDraft, discard] = useDraft(
    routine ? `routine.${routine.id}.${routine.revision}` : "new-routine",
    routine ? fieldsOf(routine) : blank,
  );
  const set = (change: Partial<Fields>) => setDraft({ ...draft, ...change });
  const { submit, busy, error } = useSubmit();
  const repositories = useRepositories();
  const hintId = useId();
  const save = () =>
    submit(async () => {
      await call("routine.save", draft);
      discard();
      closeDialog();
    });
  const inherited = { value: "", label: "As its parent" } as const;
  const folders = repositories.data?.items.map(({ id, title }) => ({ value: id, label: title })) ?? [];
  return (
    <Dialog title={routine ? "Edit the routine" : "New routine"}>
      <Form onSubmit={save} error={error || repositories.error?.message || ""}>
        <input
          data-autofocus
          required
          className="field title-field"
          aria-label="Title"
          placeholder="Title of each task"
          dir="auto"
          value={draft.title}
          onChange={(event) => set({ title: event.target.value })}
        />
        <textarea
          className="field"
          aria-label="Description"
          placeholder="What should the agent do each time?"
          dir="auto"
          rows={5}
          value={draft.body}
          onChange={(event) => set({ body: event.target.value })}
        />
        <dl className="stack">
          <Property name="When">
            <div className="inline">
              <Select
                label="When"
                value={usualSchedules.includes(draft.schedule) ? draft.schedule : ""}
                choices={[
                  ...usualSchedules.map((value) => ({ value, label: nameSchedule(value) ?? value })),
                  { value: "", label: "Custom" },
                ]}
                onChange={(schedule) => set({ schedule })}
              />
              <input
                required
                className="field grow"
                aria-label="Cron expression"
                aria-describedby={hintId}
                spellCheck={false}
                value={draft.schedule}
                onChange={(event) => set({ schedule: event.target.value })}
              />
            </div>
          </Property>
          <Property name="Part of">
            <ParentSelect
              type="task"
              value={draft.parent_id ?? ""}
              onChange={(parent_id) => set({ parent_id })}
            />
          </Property>
          <Property name="Automation">
            <Select
              label="Automation"
              value={draft.level ?? "auto"}
              choices={levelChoices}
              onChange={(level) => set({ level })}
            />
          </Property>
          <Property name="Repository">
            <Select
              label="Repository"
              value={draft.repository_id ?? ""}
              choices={[inherited, ...folders]}
              onChange={(repository_id) => set({ repository_id })}
            />
          </Property>
          <Property name="Runtime">
            <Select
              label="Runtime"
              value={draft.runtime ?? ""}
              choices={[inherited, ...runtimeChoices]}
              onChange={(runtime) => set({ runtime: runtime as Fields["runtime"] })}
            />
          </Property>
        </dl>
        <footer className="inline">
          <p id={hintId} className="meta grow">
            Cron is minute, hour, day, month and weekday, in local time.
          </p>
          <Button type="submit" look="primary" title={`${modKey}+Enter`} disabled={busy}>
            Save routine
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}
