import {
  CircleCheck,
  CircleOff,
  Eye,
  History,
  Hourglass,
  type LucideIcon,
  TriangleAlert,
} from "lucide-react";
import { call, type Output } from "../../api/client";
import { useRefresh } from "../../api/queries";
import { setParams } from "../../lib/url";
import { capitalize, count } from "../../lib/words";
import { builtIn, formatMicros, shortHash } from "../../policy/rulings";
import { Age } from "../../ui/Age";
import { Button } from "../../ui/Button";
import { Command } from "../../ui/Command";
import type { Choice } from "../../ui/Select";
import { Tabs } from "../../ui/Tabs";
import { attempt } from "../../ui/toast";

export type Module = Output<"policy.list">["modules"][number];

const modes: Choice<Module["mode"]>[] = [
  { value: "enforce", label: "Enforce" },
  { value: "shadow", label: "Shadow" },
  { value: "off", label: "Off" },
];

export function Modules({ modules, dir }: { modules: Module[]; dir: string }) {
  const hasOwn = modules.some(({ name }) => name !== builtIn);
  return (
    <>
      <p className="faint">
        Asked in this order whenever work starts or is marked done. One in shadow is recorded, not obeyed.
      </p>
      <ol className="boxes" aria-label="Modules">
        {modules.map((module) => (
          <ModuleLine key={module.name} module={module} />
        ))}
      </ol>
      <section className="stack">
        <h2>{hasOwn ? "Add another" : "Write your first policy"}</h2>
        <p className="faint">
          A policy is a small program that agents cannot bypass, such as a weekend deploy freeze or your
          sign-off on billing work. This starts one, with a passing test:
        </p>
        <Command text="orghub policy new NAME" />
        <p className="faint">A .wasm file in this folder takes effect at once, with no restart:</p>
        <Command text={dir} />
      </section>
    </>
  );
}

function stateOf({ state, mode }: Module): [LucideIcon, tone: string, label: string] {
  if (mode === "off") return [CircleOff, "faint", "Off"];
  if (state === "broken") return [TriangleAlert, "bad", "Broken"];
  if (state === "loading") return [Hourglass, "warn", "Loading"];
  return mode === "shadow" ? [Eye, "accent", "Shadow"] : [CircleCheck, "good", "Active"];
}

const harms = {
  enforce: "Until then it denies all work. Switch it off to let work go on.",
  shadow: "It is in shadow, so it stops nothing.",
  off: "It is off, so it stops nothing.",
};

function ModuleLine({ module }: { module: Module }) {
  const { name, path, hash, state, mode, error, loaded_at } = module;
  const [Icon, tone, label] = stateOf(module);
  const refresh = useRefresh();
  const setMode = (mode: Module["mode"]) =>
    attempt(() => call("policy.set_mode", { name, mode }).then(refresh));
  return (
    <li className="module" aria-label={name}>
      <span className={`outcome inline ${tone}`}>
        <Icon aria-hidden />
        {label}
      </span>
      <div>
        <p className="inline">
          <span className="strong clip" title={path}>
            {name}
          </span>
          <code className="meta" title={hash}>
            {shortHash(hash ?? "")}
          </code>
        </p>
        <p className="meta">
          <Timings module={module} />
          {state === "ready" && loaded_at && (
            <>
              {" · loaded "}
              <Age at={loaded_at} />
            </>
          )}
        </p>
      </div>
      <div className="inline">
        {name === builtIn ? (
          <Button onClick={() => setParams({ view: "rules" })}>Tune the rules</Button>
        ) : (
          <>
            <Tabs label={`Mode of ${name}`} value={mode} choices={modes} onChange={setMode} />
            <Button
              look="ghost"
              icon={History}
              disabled={state === "broken"}
              onClick={() => setParams({ view: "replay", path: path ?? "" })}
            >
              Replay
            </Button>
          </>
        )}
      </div>
      {error && (
        <div className="problem">
          <div>
            <p className="strong">{capitalize(error)}</p>
            <p>
              Replace the file with a working build.{" "}
              {state === "broken" || mode !== "enforce"
                ? harms[mode]
                : "Each failure denies the work in question."}
            </p>
          </div>
        </div>
      )}
    </li>
  );
}

function Timings({ module: { calls, failures, median_micros, max_micros } }: { module: Module }) {
  if (!calls) return "No calls yet";
  return (
    <>
      {count(calls, "call")}
      {failures ? <span className="bad"> · {failures.toLocaleString()} failed</span> : null}
      {` · median ${formatMicros(median_micros)} · slowest ${formatMicros(max_micros)}`}
    </>
  );
}
