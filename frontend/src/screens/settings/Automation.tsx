import { useLive } from "../../api/queries";
import { update } from "../../entity/actions";
import { Section } from "../../entity/Section";
import { levelChoices, levelMeanings } from "../../run/runs";
import { Select } from "../../ui/Select";
import { Pending } from "../../ui/states";
import { NumberSetting } from "./NumberField";
import { type Editing, SettingsForm } from "./SettingsForm";

const numbers = [
  "lane_width",
  "max_parallel",
  "max_attempts",
  "retry_seconds",
  "deadline_seconds",
  "stall_seconds",
  "max_load",
  "min_free_mib",
] as const;

export function Automation() {
  return (
    <>
      <WorkspaceLevel />
      <SettingsForm name="Scheduler limits" fields={[...numbers, "fresh_sessions"]}>
        {(editing) => <Limits {...editing} />}
      </SettingsForm>
    </>
  );
}

function WorkspaceLevel() {
  const { data, error } = useLive("hub.status", {});
  if (!data) return <Pending error={error} />;
  const { workspace } = data;
  const level = workspace.level ?? "manual";
  return (
    <Section title="This workspace">
      <div className="card inline">
        <div className="grow">
          <p className="strong">Automation level</p>
          <p className="faint">{levelMeanings[level]} Any work can have a level of its own.</p>
        </div>
        <Select
          label="Automation level"
          value={level}
          choices={levelChoices}
          onChange={(level) => update(workspace, { level })}
        />
      </div>
    </Section>
  );
}

function Limits({ draft, set }: Editing) {
  const number = (field: (typeof numbers)[number]) => ({
    value: draft[field],
    set: (value: number) => set({ [field]: value }),
  });
  const minutes = (field: "deadline_seconds" | "stall_seconds") => ({
    unit: "minutes",
    step: "any",
    max: 1440,
    value: Number((draft[field] / 60).toFixed(2)),
    set: (value: number) => set({ [field]: Math.round(value * 60) }),
  });
  const runs = { unit: "runs", min: 1, max: 100 };
  return (
    <>
      <Section title="At once">
        <ul className="boxes">
          <NumberSetting label="In one workstream" {...runs} {...number("lane_width")} />
          <NumberSetting label="In one initiative" {...runs} {...number("max_parallel")} />
          <NumberSetting
            label="Highest load"
            about="Above it, autopilot adds no run to those under way. 0 switches this off."
            unit="per core"
            step="any"
            max={100}
            {...number("max_load")}
          />
          <NumberSetting
            label="Least free memory"
            about="Below it, no run is added to those under way."
            unit="MiB"
            {...number("min_free_mib")}
          />
        </ul>
      </Section>
      <Section title="When a run goes wrong">
        <ul className="boxes">
          <NumberSetting label="Longest run" {...minutes("deadline_seconds")} />
          <NumberSetting
            label="Longest silence"
            about="A run that prints nothing for this long has stalled."
            {...minutes("stall_seconds")}
          />
          <NumberSetting
            label="Tries before you are asked"
            unit="tries"
            min={1}
            max={10}
            {...number("max_attempts")}
          />
          <NumberSetting
            label="Wait before a second try"
            about="It doubles with each further try."
            unit="seconds"
            max={3600}
            {...number("retry_seconds")}
          />
          <li>
            <label className="inline">
              <input
                type="checkbox"
                checked={!draft.fresh_sessions}
                onChange={({ target }) => set({ fresh_sessions: !target.checked || undefined })}
              />
              Resume the agent's session after a question or a pause
            </label>
          </li>
        </ul>
      </Section>
    </>
  );
}
