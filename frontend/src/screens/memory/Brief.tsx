import "./brief.css";
import { Copy, X } from "lucide-react";
import { useRef } from "react";
import { Link } from "wouter";
import type { Output } from "../../api/client";
import { useLive } from "../../api/queries";
import { EntityName } from "../../entity/EntityLink";
import { labelOf, workTypes } from "../../entity/kinds";
import { pickEntity } from "../../entity/PickDialog";
import { useActions, useKeys } from "../../lib/keys";
import { replaceParamsSoon, setParams, urlWith, useOpenId, useParam } from "../../lib/url";
import { useRepositories } from "../../run/queries";
import { Button, IconButton } from "../../ui/Button";
import { copyText } from "../../ui/clipboard";
import { Select } from "../../ui/Select";
import { Pending } from "../../ui/states";
import { Page } from "../Page";
import { useAgentNames } from "./FilterBar";
import { stepFocus } from "./focus";

type Briefing = Output<"memory.brief">;

const usualBudget = 1500;
const budgets = [200, 500, 1000, usualBudget, 3000, 6000, 12_000, 20_000];

/** What an agent would be told, word for word. Looking marks nothing as seen. */
export function Brief() {
  const [agent, repository_id, about] = [useParam("agent"), useParam("repository"), useParam("about")];
  const budget = Math.trunc(Number(useParam("budget"))) || usualBudget;
  const input = { agent, repository_id, about, budget_tokens: budget };
  const { data, error } = useLive("memory.brief", input, { keepPrevious: true });
  const agents = new Set([...useAgentNames().sort(), agent].filter(Boolean));
  const repositories = useRepositories().data?.items ?? [];

  const bar = useRef<HTMLFieldSetElement>(null);
  const pickWork = () =>
    pickEntity({ title: "Brief on which work?", types: workTypes, onPick: (about) => setParams({ about }) });
  useActions("This screen", [
    { label: "Go to the filters", key: "f", run: () => bar.current?.querySelector("select")?.focus() },
    { label: "Choose the work…", key: "/", run: pickWork },
  ]);

  return (
    <>
      <fieldset ref={bar} className="memory-bar inline wrap" aria-label="Who is briefed">
        <span className="chip" data-set={agent ? "" : undefined}>
          <Select
            label="Agent"
            value={agent}
            choices={[
              { value: "", label: "Any agent" },
              ...[...agents].map((value) => ({ value, label: value })),
            ]}
            onChange={(agent) => setParams({ agent })}
          />
        </span>
        <span className="chip" data-set={repository_id ? "" : undefined}>
          <Select
            label="Repository"
            value={repository_id}
            choices={[
              { value: "", label: "No repository" },
              ...repositories.map(({ id, title }) => ({ value: id, label: title })),
            ]}
            onChange={(repository) => setParams({ repository })}
          />
        </span>
        <span className="chip" data-set={about ? "" : undefined}>
          <Button title="Choose the work (/)" onClick={pickWork}>
            {about ? <WorkName id={about} /> : "Choose work…"}
          </Button>
          {about && <IconButton icon={X} label="Clear the work" onClick={() => setParams({ about: "" })} />}
        </span>
        <span className="chip" data-set={budget === usualBudget ? undefined : ""}>
          <Select
            label="Budget"
            value={String(budget)}
            choices={[...new Set([...budgets, budget])]
              .sort((a, b) => a - b)
              .map((tokens) => ({ value: String(tokens), label: `${tokens.toLocaleString()} tokens` }))}
            onChange={(budget) => setParams({ budget })}
          />
        </span>
      </fieldset>
      {data ? (
        <Page>
          <Summary briefing={data} budget={budget} />
          <Words briefing={data} />
        </Page>
      ) : (
        <Pending error={error} />
      )}
    </>
  );
}

function WorkName({ id }: { id: string }) {
  const { data } = useLive("entity.get", { id });
  return data ? <EntityName entity={data} /> : "Work";
}

function Summary({ briefing: { text, tokens, sections }, budget }: { briefing: Briefing; budget: number }) {
  const cut = sections.some(({ left_out }) => left_out > 0);
  return (
    <section className="stack" aria-label="What fits">
      <div className="inline">
        <p className="grow">
          <span className="strong">
            {tokens.toLocaleString()} of {budget.toLocaleString()} tokens
          </span>
          <span className="faint">
            {cut ? " · Pin what must be told, or raise its importance." : " · Nothing is left out."}
          </span>
        </p>
        <Button icon={Copy} onClick={() => copyText(text)}>
          Copy
        </Button>
      </div>
      <div className="brief-meter">
        <span style={{ width: `${Math.min(100, (100 * tokens) / budget)}%` }} />
      </div>
      <dl className="brief-sections">
        {sections.map(({ name, ids, left_out }) => (
          <div key={name}>
            <dt className="meta">{labelOf(name)}</dt>
            <dd>{ids.length} told</dd>
            {left_out > 0 && (
              <dd className="meta warn">
                {left_out.toLocaleString()}
                {text.includes(`${name} ${left_out}+`) && "+"} left out
              </dd>
            )}
          </div>
        ))}
      </dl>
    </section>
  );
}

function Words({ briefing: { text, sections } }: { briefing: Briefing }) {
  const words = useRef<HTMLPreElement>(null);
  const openId = useOpenId();
  function move(by: 1 | -1) {
    const open = stepFocus(words.current, by)?.dataset.id;
    if (open && openId) replaceParamsSoon({ open });
  }
  useKeys({ j: () => move(1), k: () => move(-1) });

  // Each item is one line, in the order of the sections' ids.
  const ids = sections.flatMap((section) => section.ids);
  const lines = text
    .split(/(?<=\n)/)
    .map((line, at) => ({ line, at, id: line.startsWith("- ") && ids.shift() }));
  return (
    <pre ref={words} className="card brief-text">
      {lines.map(({ line, at, id }) =>
        id ? (
          <Link
            key={at}
            data-id={id}
            aria-current={id === openId || undefined}
            href={`~${urlWith({ open: id })}`}
          >
            {line}
          </Link>
        ) : (
          <span key={at} className={line.startsWith("#") ? "strong" : "faint"}>
            {line}
          </span>
        ),
      )}
    </pre>
  );
}
