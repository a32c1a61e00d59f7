import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { call, type Output } from "../../api/client";
import { nameOf } from "../../entity/kinds";
import { setParams, useParam } from "../../lib/url";
import { capitalize, count } from "../../lib/words";
import { Outcome } from "../../policy/Outcome";
import { questionOf, settingsOf, shortHash, type Verdict } from "../../policy/rulings";
import { Age } from "../../ui/Age";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import type { Module } from "./Modules";
import { Subject } from "./Verdicts";

export function Replay({ modules }: { modules: Module[] }) {
  const path = useParam("path");
  // Not live: it compiles a module and runs it over the whole history.
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ["replay", path],
    queryFn: ({ signal }) => call("policy.replay", { path }, signal),
    enabled: path !== "",
    gcTime: 0,
  });
  const replay = (typed: string) => (typed === path ? void refetch() : setParams({ path: typed }));
  return (
    <>
      <p className="faint">
        See which past verdicts a module would have changed. Nothing is stored or enforced.
      </p>
      <PathForm key={path} path={path} modules={modules} error={error?.message ?? ""} onSubmit={replay} />
      <div aria-live="polite">
        {isFetching ? <p className="faint">Replaying…</p> : data && !error && <Summary result={data} />}
      </div>
      {data && !error && data.items.length > 0 && (
        <ol className="boxes" aria-label="Changed verdicts">
          {data.items.map(({ ruling, after }) => (
            <li key={ruling.id} className="stack">
              <p className="inline strong">
                <Subject ruling={ruling} />
                <span className="meta trailing">
                  {questionOf(ruling.input)} · {nameOf(ruling.input.actor.name)} ·{" "}
                  <Age at={ruling.input.now} />
                </span>
              </p>
              <div className="diff">
                <Side label="Before" verdict={ruling.verdict} />
                <Side label="After" verdict={after} />
              </div>
            </li>
          ))}
        </ol>
      )}
    </>
  );
}

type PathProps = { path: string; modules: Module[]; error: string; onSubmit: (path: string) => void };

function PathForm({ path, modules, error, onSubmit }: PathProps) {
  const [typed, setTyped] = useState(path);
  return (
    <Form aria-label="Replay" error={error} onSubmit={() => onSubmit(typed.trim())}>
      <div className="inline">
        <input
          className="field grow"
          aria-label="Module file"
          placeholder="The full path of a .wasm file"
          list="module-paths"
          required
          pattern=".*\S.*"
          spellCheck={false}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <datalist id="module-paths">
          {modules.map(({ name, path }) => path && <option key={name} value={path} />)}
        </datalist>
        <Button type="submit" look="primary">
          Run replay
        </Button>
      </div>
    </Form>
  );
}

function Summary({ result: { name, hash, replayed, changed, items } }: { result: Output<"policy.replay"> }) {
  if (replayed === 0)
    return <p>There are no verdicts to replay yet. Come back once an agent has claimed a task.</p>;
  return (
    <p className="reason">
      <span className="strong">{name}</span>{" "}
      <code className="meta" title={hash}>
        {shortHash(hash)}
      </code>{" "}
      would have changed {changed ? changed.toLocaleString() : "none"} of {count(replayed, "verdict")}.
      {items.length < changed && <span className="faint"> Here are the latest {items.length}.</span>}
    </p>
  );
}

function Side({ label, verdict }: { label: string; verdict: Verdict }) {
  const settings = settingsOf(verdict);
  return (
    <div>
      <p className="inline wrap">
        <span className="meta">{label}</span>
        <Outcome outcome={verdict.outcome} />
        {settings && <span className="tag roomy">{settings}</span>}
      </p>
      <p className="faint reason" dir="auto">
        {capitalize(verdict.reason ?? "")}
      </p>
    </div>
  );
}
