import { X } from "lucide-react";
import { useLive } from "../../api/queries";
import { Section } from "../../entity/Section";
import { IconButton } from "../../ui/Button";
import { type Choice, Select } from "../../ui/Select";
import { Problem } from "../../ui/states";
import { NumberField, NumberSetting } from "./NumberField";
import { type Editing, type Settings, SettingsForm } from "./SettingsForm";

type Limits = Settings["budgets"];

export function Budgets() {
  return (
    <SettingsForm name="Budgets" fields={["budgets"]}>
      {(editing) => <Fields {...editing} />}
    </SettingsForm>
  );
}

function Fields({ draft: { budgets }, set }: Editing) {
  const change = (limits: Partial<Limits>) => set({ budgets: { ...budgets, ...limits } });
  const limit = (field: Exclude<keyof Limits, "agents" | "initiatives">) => ({
    value: budgets[field],
    set: (value: number) => change({ [field]: value }),
  });
  const millions = (field: "run_tokens" | "day_tokens") => ({
    unit: "million",
    step: "any",
    value: budgets[field] / 1e6,
    set: (value: number) => change({ [field]: Math.round(value * 1e6) }),
  });
  const agents = useLive("entity.list", { type: "agent", brief: true, limit: 500 });
  const initiatives = useLive("entity.list", { type: "initiative", brief: true, limit: 500 });
  // An agent that the hub starts has an account, but need never have connected.
  const spend = useLive("spend.report", { days: 1 });
  const agentNames = new Set([
    ...(agents.data?.items.map(({ title }) => title) ?? []),
    ...(spend.data?.agents.map(({ name }) => name) ?? []),
  ]);
  const error = agents.error ?? initiatives.error ?? spend.error;
  const usd = { unit: "USD", step: "any" };
  return (
    <>
      <p className="faint">
        These are hard limits. A run that reaches one is stopped, and you are asked. A limit of 0 lets nothing
        run.
      </p>
      {error && <Problem message={error.message} />}
      <Section title="A run">
        <ul className="boxes">
          <NumberSetting
            label="Cost of a run"
            about="Held from the other budgets before it starts."
            {...usd}
            {...limit("run_usd")}
          />
          <NumberSetting
            label="Tokens in a run"
            about="All that caps a run whose runtime gives no price."
            {...millions("run_tokens")}
          />
        </ul>
      </Section>
      <Section title="A day">
        <ul className="boxes">
          <NumberSetting label="Cost of a day" {...usd} {...limit("day_usd")} />
          <NumberSetting label="Runs in a day" unit="runs" {...limit("day_runs")} />
          <NumberSetting label="Tokens in a day" {...millions("day_tokens")} />
        </ul>
      </Section>
      <Section title="Agents">
        <ul className="boxes">
          <NumberSetting label="Each agent in a day" {...usd} {...limit("agent_day_usd")} />
          <OwnLimits
            type="agent"
            known={[...agentNames].map((name) => ({ value: name, label: name }))}
            usual={budgets.agent_day_usd}
            limits={budgets.agents}
            set={(agents) => change({ agents })}
          />
        </ul>
      </Section>
      <Section title="Initiatives">
        <ul className="boxes">
          <NumberSetting label="Each initiative, for all time" {...usd} {...limit("initiative_usd")} />
          <OwnLimits
            type="initiative"
            known={initiatives.data?.items.map(({ id, title }) => ({ value: id, label: title })) ?? []}
            usual={budgets.initiative_usd}
            limits={budgets.initiatives}
            set={(initiatives) => change({ initiatives })}
          />
        </ul>
      </Section>
    </>
  );
}

type OwnProps = {
  type: "agent" | "initiative";
  known: Choice<string>[];
  usual: number;
  limits?: Record<string, number>;
  set: (limits: Record<string, number>) => void;
};

/** The agents or initiatives that have a limit of their own. */
function OwnLimits({ type, known, usual, limits = {}, set }: OwnProps) {
  const others = known.filter(({ value }) => !Object.hasOwn(limits, value));
  const invitation = `Give an ${type} its own limit`;
  const without = (key: string) =>
    Object.fromEntries(Object.entries(limits).filter(([other]) => other !== key));
  return (
    <>
      {Object.entries(limits).map(([key, usd]) => {
        const name = known.find(({ value }) => value === key)?.label ?? key;
        return (
          <li key={key} className="inline">
            <span className="clip grow">{name}</span>
            <IconButton icon={X} label={`Remove the limit for ${name}`} onClick={() => set(without(key))} />
            <NumberField
              label={`Limit for ${name}`}
              step="any"
              value={usd}
              set={(usd) => set({ ...limits, [key]: usd })}
            />
            <span className="meta unit">USD</span>
          </li>
        );
      })}
      {others.length > 0 && (
        <li className="inline">
          <Select
            label={invitation}
            value=""
            choices={[{ value: "", label: `${invitation}…`, disabled: true }, ...others]}
            onChange={(key) => set({ ...limits, [key]: usual })}
          />
        </li>
      )}
    </>
  );
}
