import { type ReactNode, useState } from "react";
import { call } from "../api/client";
import type { Entity } from "../api/types.gen";
import { leaveField } from "../lib/keys";
import { formatTimeOfDay } from "../lib/time";
import { Button } from "../ui/Button";
import { Select } from "../ui/Select";
import { attempt } from "../ui/toast";
import { type Edit, saveEdit, update } from "./actions";
import { moveToStatus } from "./BlockDialog";
import { StatusIcon } from "./icons";
import { choicesOf, nameOf, priorities, workStatuses } from "./kinds";
import { ParentSelect } from "./ParentSelect";
import { ProgressBar } from "./ProgressBar";

export function Property({ name, wide, children }: { name: string; wide?: boolean; children: ReactNode }) {
  return (
    <div className={wide ? "property wide" : "property"}>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

/** The fields of a piece of work, each saved as it is changed. */
export function Properties({ entity }: { entity: Entity }) {
  const save = (edit: Edit) => saveEdit(entity, edit);
  return (
    <dl className="properties editable">
      <Property name="Status">
        <Select
          quiet
          label="Status"
          icon={<StatusIcon status={entity.status} />}
          value={entity.status}
          choices={choicesOf(workStatuses)}
          onChange={(status) => moveToStatus(entity, status)}
        />
      </Property>
      <Property name="Priority">
        <Select
          quiet
          label="Priority"
          value={entity.priority ?? "medium"}
          choices={choicesOf(priorities)}
          onChange={(priority) => update(entity, { priority })}
        />
      </Property>
      <TextProperty name="Assignee" value={entity.assignee} save={(assignee) => save({ assignee })} />
      <TextProperty name="Due" type="date" value={entity.due_date} save={(due_date) => save({ due_date })} />
      <TextProperty
        name="Labels"
        value={entity.labels?.join(", ")}
        save={(text) => save({ labels: splitLabels(text) })}
      />
      <TextProperty name="Domain" value={entity.domain} save={(domain) => save({ domain })} />
      {entity.type === "task" && (
        <TextProperty
          name="Tester"
          placeholder="The default"
          value={entity.ticket?.tester}
          save={(tester) => save({ tester })}
        />
      )}
      {entity.type !== "initiative" && (
        <Property name="Part of">
          <ParentSelect
            quiet
            type={entity.type}
            value={entity.parent_id ?? ""}
            onChange={(parent_id) => update(entity, { parent_id })}
          />
        </Property>
      )}
      {entity.type === "task" && (
        <Property name="Sign-off">
          <Check
            label="Ask me before done"
            checked={entity.needs_signoff}
            onChange={(needs_signoff) => update(entity, { needs_signoff })}
          />
        </Property>
      )}
      <Property name="Paused">
        <Check
          label="Hold agents back"
          checked={entity.paused}
          onChange={(paused) => update(entity, { paused })}
        />
      </Property>
      {entity.progress && entity.progress.total > entity.progress.cancelled && (
        <Property name="Progress">
          <div className="inset">
            <ProgressBar progress={entity.progress} />
          </div>
        </Property>
      )}
      <Claim task={entity} />
    </dl>
  );
}

const splitLabels = (text: string) => [
  ...new Set(
    text
      .split(",")
      .map((label) => label.trim())
      .filter(Boolean),
  ),
];

type TextProps = {
  name: string;
  type?: "date";
  value?: string;
  placeholder?: string;
  save: (value: string) => Promise<unknown>;
};

export function TextProperty({ name, type, value = "", placeholder = "None", save }: TextProps) {
  // What was typed shows for as long as it is being edited, whatever arrives from the hub.
  const [typed, setTyped] = useState<string>();
  const commit = () =>
    attempt(async () => {
      try {
        if (typed !== undefined && typed.trim() !== value) await save(typed.trim());
      } finally {
        setTyped(undefined);
      }
    });
  return (
    <Property name={name}>
      <input
        className={type === "date" && !(typed ?? value) ? "field quiet no-date" : "field quiet"}
        type={type}
        aria-label={name}
        placeholder={placeholder}
        value={typed ?? value}
        onChange={(event) => setTyped(event.target.value)}
        // A half-typed date reads as empty, and must not clear the stored one.
        onBlur={(event) => (event.target.validity.badInput ? setTyped(undefined) : commit())}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
          event.preventDefault();
          leaveField(event.currentTarget);
        }}
      />
    </Property>
  );
}

type CheckProps = { label: string; checked?: boolean; onChange: (checked: boolean) => void };

export function Check({ label, checked = false, onChange }: CheckProps) {
  return (
    <label className="inline inset">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.target.checked)} />
      <span className="clip">{label}</span>
    </label>
  );
}

function Claim({ task: { id, lease } }: { task: Entity }) {
  if (!lease || lease.run_id) return null; // A run's lease is told among the task's runs.
  return (
    <div className="property wide">
      <dt>Claimed by</dt>
      <dd className="inline inset">
        <span className="clip">{nameOf(lease.holder)}</span>
        <span className="meta">until {formatTimeOfDay(new Date(lease.expires_at))}</span>
        <Button onClick={() => attempt(() => call("task.release", { id }))}>Release</Button>
      </dd>
    </div>
  );
}
