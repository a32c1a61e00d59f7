import { ArrowDown, ArrowUp, CircleCheck, TriangleAlert } from "lucide-react";
import { labelOf } from "../../entity/kinds";
import { Property } from "../../entity/Properties";
import { capitalize } from "../../lib/words";
import { runtimeName, type Scheduler } from "../../run/runs";
import { IconButton } from "../../ui/Button";
import { NumberField } from "./NumberField";
import { type Editing, type Settings, SettingsForm } from "./SettingsForm";

type Setup = Settings["runtimes"][string];
type State = Scheduler["runtimes"][number];

const tiers = ["opus", "sonnet", "local"];

export function Runtimes() {
  return (
    <SettingsForm name="Runtimes" fields={["runtimes", "prefer"]}>
      {(editing) => {
        const { prefer } = editing.draft;
        const rank = ({ name }: State) => (prefer.includes(name) ? prefer.indexOf(name) : prefer.length);
        return (
          <>
            <p className="faint">A run that names no runtime takes the first choice that has a free slot.</p>
            <ul className="boxes">
              {editing.scheduler.runtimes
                .toSorted((a, b) => rank(a) - rank(b))
                .map((state) => (
                  <Runtime key={state.name} state={state} {...editing} />
                ))}
            </ul>
          </>
        );
      }}
    </SettingsForm>
  );
}

function Runtime({ state, draft, set, scheduler }: Editing & { state: State }) {
  const { name, found, problem, running, slots } = state;
  const setup = draft.runtimes[name] ?? { slots: 0 };
  const change = (edit: Partial<Setup>) =>
    set({ runtimes: { ...draft.runtimes, [name]: { ...setup, ...edit } } });
  const overridden = !problem && slots !== (scheduler.settings.runtimes[name]?.slots ?? 0);
  return (
    <li className="stack" aria-label={runtimeName(name)}>
      <div className="inline">
        <label className="inline fixed strong">
          <input
            type="checkbox"
            checked={!setup.off}
            onChange={({ target }) => change({ off: !target.checked || undefined })}
          />
          {runtimeName(name)}
        </label>
        {setup.off && <span className="tag">Off</span>}
        <span className="meta grow">{running > 0 && `${running} running`}</span>
        <Order name={name} prefer={draft.prefer} set={(prefer) => set({ prefer })} />
      </div>
      {!setup.off && (
        <div className="setup stack">
          <p className="finding">
            {problem ? (
              <TriangleAlert className="warn" aria-hidden />
            ) : (
              <CircleCheck className="good" aria-hidden />
            )}
            <span>{problem ? capitalize(problem) : `Found at ${found}`}</span>
          </p>
          <SetupFields name={name} setup={setup} change={change} />
          {overridden && <p className="warn">The hub's environment sets its slots to {slots}, which wins.</p>}
        </div>
      )}
    </li>
  );
}

function Order({ name, prefer, set }: { name: string; prefer: string[]; set: (prefer: string[]) => void }) {
  const index = prefer.indexOf(name);
  const others = prefer.filter((other) => other !== name);
  const moveTo = (place: number) => set(others.toSpliced(place, 0, name));
  return (
    <>
      <span className="meta">{index < 0 ? "Only when named" : `Choice ${index + 1}`}</span>
      <IconButton
        icon={ArrowUp}
        label="Choose it sooner"
        disabled={index === 0}
        onClick={() => moveTo(index < 0 ? others.length : index - 1)}
      />
      <IconButton
        icon={ArrowDown}
        label="Choose it later"
        disabled={index < 0}
        onClick={() => (index === others.length ? set(others) : moveTo(index + 1))}
      />
    </>
  );
}

type SetupProps = { name: string; setup: Setup; change: (edit: Partial<Setup>) => void };

function SetupFields({ name, setup, change }: SetupProps) {
  const place =
    name === "hermes"
      ? ({ field: "url", label: "Address", hint: "Where it listens" } as const)
      : ({ field: "path", label: "Path", hint: "Looked for on PATH" } as const);
  function setModel(tier: string, model: string) {
    const models = Object.entries({ ...setup.models, [tier]: model }).filter(([, model]) => model);
    change({ models: Object.fromEntries(models) });
  }
  return (
    <dl className="stack">
      <Property name={place.label}>
        <input
          className="field"
          aria-label={place.label}
          placeholder={place.hint}
          spellCheck={false}
          value={setup[place.field] ?? ""}
          onChange={({ target }) => change({ [place.field]: target.value || undefined })}
        />
      </Property>
      <Property name="Slots">
        <div className="inline">
          <NumberField label="Slots" max={100} value={setup.slots} set={(slots) => change({ slots })} />
          <span className="faint">runs at once</span>
        </div>
      </Property>
      <Property name="Models">
        <div className="models">
          {tiers.map((tier) => (
            <label key={tier} className="inline">
              <span className="meta">{labelOf(tier)} tier</span>
              <input
                className="field"
                placeholder="Its own choice"
                spellCheck={false}
                value={setup.models?.[tier] ?? ""}
                onChange={({ target }) => setModel(tier, target.value.trim())}
              />
            </label>
          ))}
        </div>
      </Property>
      {name === "openclaw" && (
        <Property name="Gateway">
          <label className="inline">
            <input
              type="checkbox"
              checked={setup.gateway ?? false}
              onChange={({ target }) => change({ gateway: target.checked || undefined })}
            />
            Use the gateway's persistent sessions
          </label>
        </Property>
      )}
    </dl>
  );
}
