import "./telemetry.css";
import { useState } from "react";
import { call, type Input, type Output } from "../../api/client";
import { useLive, useRefresh } from "../../api/queries";
import { useSubmit } from "../../api/useSubmit";
import { Section } from "../../entity/Section";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Pending, Problem } from "../../ui/states";
import { toast } from "../../ui/toast";

type State = Output<"telemetry.get">;

export function Telemetry() {
  const { data, error } = useLive("telemetry.get", {}, { pollMillis: ({ sending }) => sending && 2000 });
  if (!data) return <Pending error={error} />;
  return (
    <>
      <p className="faint">
        Counts of use, sent to PostHog under a random id. They never hold a title, text, name, path or key of
        yours.
      </p>
      <Switch {...data} />
      <Section title="PostHog project">
        <Project {...data} />
      </Section>
      <Section title="Last sent">
        <Sent {...data} />
      </Section>
      <Section title="All that can be sent">
        <ul className="boxes" aria-label="Events">
          {data.events.map(({ name, when, properties }) => (
            <li key={name} className="stack">
              <p>
                <code className="strong">{name}</code> <span className="faint">· {when}</span>
              </p>
              <Properties properties={properties} />
            </li>
          ))}
          <li className="stack">
            <p>
              <span className="strong">With every event</span>{" "}
              <span className="faint">Its time, its own random id, the installation id, and:</span>
            </p>
            <Properties properties={data.common} />
          </li>
        </ul>
      </Section>
    </>
  );
}

function useChange() {
  const { submit, busy, error } = useSubmit();
  const refresh = useRefresh();
  const change = (input: Input<"telemetry.set">, news?: string) =>
    submit(async () => {
      await call("telemetry.set", input);
      await refresh();
      if (news) toast(news);
    });
  return { change, busy, error };
}

function Switch({ enabled, sending, reason, destination }: State) {
  const { change, error } = useChange();
  return (
    <div className="card stack">
      <label className="inline strong">
        <input
          type="checkbox"
          checked={enabled}
          onChange={({ target }) => change({ enabled: target.checked })}
        />
        Send usage counts
      </label>
      <p className="reason" role="status">
        <span className={sending ? "good" : undefined}>
          {sending ? `Sending to ${destination}.` : "Nothing is sent."}
        </span>{" "}
        <span className="faint">{reason}</span>
      </p>
      {error && <Problem message={error} />}
    </div>
  );
}

function Project({ project_key = "", host = "", destination }: State) {
  const [draft, setDraft] = useState({ project_key, host });
  const { change, busy, error } = useChange();
  return (
    <Form error={error} onSubmit={() => change(draft, "Project saved")}>
      <div className="inline">
        <input
          className="field"
          aria-label="Project key"
          placeholder="Your own project key, phc_…"
          spellCheck={false}
          value={draft.project_key}
          onChange={({ target }) => setDraft({ ...draft, project_key: target.value })}
        />
        <input
          className="field"
          aria-label="Host"
          placeholder={host ? "The default host" : destination}
          spellCheck={false}
          value={draft.host}
          onChange={({ target }) => setDraft({ ...draft, host: target.value })}
        />
        <Button type="submit" disabled={busy || (draft.project_key === project_key && draft.host === host)}>
          Save
        </Button>
      </div>
    </Form>
  );
}

function Sent({ sent }: State) {
  if (sent.length === 0) return <p className="faint">Nothing since the hub started.</p>;
  return (
    <ul className="boxes" aria-label="Requests">
      {sent.map(({ at, url, body, problem }) => (
        <li key={at}>
          <details>
            <summary className="reason">
              {new Date(at).toLocaleString()} <span className="faint">{url}</span>{" "}
              {problem && <span className="warn">Failed: {problem}</span>}
            </summary>
            <pre className="payload">{body}</pre>
          </details>
        </li>
      ))}
    </ul>
  );
}

function Properties({ properties }: { properties: State["common"] }) {
  if (properties.length === 0) return null;
  return (
    <dl className="event-properties">
      {properties.map(({ name, means, values }) => (
        <div key={name}>
          <dt>
            <code>{name}</code>
          </dt>
          <dd className="faint">
            {means} {values && `One of ${values.join(", ")}.`}
          </dd>
        </div>
      ))}
    </dl>
  );
}
