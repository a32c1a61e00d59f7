import { Play } from "lucide-react";
import { useState } from "react";
import { call } from "../../api/client";
import { useLive, useRefresh } from "../../api/queries";
import type { Entity } from "../../api/types.gen";
import { useSubmit } from "../../api/useSubmit";
import { EntityLink } from "../../entity/EntityLink";
import { Section } from "../../entity/Section";
import { useDraft } from "../../lib/draft";
import { Printout } from "../../run/Printout";
import { RunLink } from "../../run/WorkRuns";
import { Button } from "../../ui/Button";
import { Checklist } from "../../ui/Checklist";
import { Check, Field } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { SaveBar } from "../../ui/SaveBar";
import { Pending, Problem } from "../../ui/states";
import { attempt, toast } from "../../ui/toast";
import { LoopSections } from "./LoopSections";

type Loop = NonNullable<Entity["loop"]>;

export function LoopForm({ member }: { member: Entity }) {
  const agent = member.title;
  // Only edits are held, so that saving keeps what has been changed elsewhere meanwhile.
  const [edits, setEdits, discard] = useDraft<Partial<Loop>>(`loop.${member.id}`, {});
  const { submit, busy, error } = useSubmit();
  const refresh = useRefresh();
  const { data: preview, error: unread } = useLive("loop.preview", { agent });
  if (!preview) return <Pending error={unread} />;

  const stored: Loop = member.loop ?? { enabled: false };
  const draft = { ...stored, ...edits };
  const changed = JSON.stringify(draft) !== JSON.stringify(stored);
  const set = (change: Partial<Loop>) => setEdits({ ...edits, ...change });
  const loop = { ...draft, steps: draft.steps?.filter(({ description }) => description.trim()) };

  async function store(change: Promise<unknown>, news: string) {
    await change;
    await refresh();
    discard();
    const undo = () =>
      member.loop ? call("loop.set", { agent, loop: stored }) : call("loop.remove", { agent });
    toast(news, { undo });
  }
  const save = () =>
    submit(() => store(call("loop.set", { agent, loop, if_revision: member.revision }), "Loop saved"));

  return (
    <>
      <Standing agent={agent} />
      <Form aria-label="Loop" error="" onSubmit={() => changed && save()}>
        <div className="fields">
          <Check checked={draft.enabled} set={(enabled) => set({ enabled })}>
            On: takes its own tickets one at a time, as the automation level allows
          </Check>
          <Field
            label="Minutes to wait behind an idle claim"
            type="number"
            placeholder="30"
            value={String(draft.interval_minutes || "")}
            set={(minutes) => set({ interval_minutes: Number(minutes) })}
          />
          <Field
            label="Model"
            placeholder={member.member?.model || "The runtime's own"}
            value={draft.model}
            set={(model) => set({ model })}
          />
          <Checklist
            noun="step"
            lines={draft.steps ?? []}
            text="description"
            tick="enabled"
            blank={{ description: "", enabled: true }}
            set={(steps) => set({ steps })}
          />
          <Field
            label="System prompt"
            rows={2}
            placeholder="If you give one, it takes the place of the steps."
            value={draft.system_prompt}
            set={(system_prompt) => set({ system_prompt })}
          />
        </div>
        <LoopSections
          defaults={preview.defaults}
          own={draft.sections ?? []}
          set={(sections) => set({ sections })}
        />
        <Prompt agent={agent} loop={loop} />
        <SaveBar changed={changed} busy={busy} error={error} onDiscard={discard}>
          {member.loop && (
            <Button
              look="ghost"
              onClick={() => attempt(() => store(call("loop.remove", { agent }), "Loop removed"))}
            >
              Remove the loop
            </Button>
          )}
        </SaveBar>
      </Form>
      <PastRuns agent={agent} />
    </>
  );
}

function Standing({ agent }: { agent: string }) {
  const { data, error } = useLive("loop.list", {});
  const view = data?.items.find((loop) => loop.agent === agent);
  async function run() {
    await call("loop.run", { agent });
    toast("Its next ticket is queued");
  }
  if (!data) return error && <Problem message={error.message} />;
  return (
    <div className="card stack">
      <div className="inline">
        <p className="grow reason">
          {view?.reason ?? "It has no loop yet, so autopilot treats its tasks like any others."}
        </p>
        <Button icon={Play} title="Press Play on its next ticket" onClick={() => attempt(run)}>
          Run now
        </Button>
      </div>
      {view?.next && (
        <div className="holdup inline">
          <span className="fixed faint">Next</span>
          <EntityLink entity={view.next} />
        </div>
      )}
      {view?.paused?.map((task) => (
        <div key={task.id} className="holdup inline">
          <span className="fixed warn">Paused</span>
          <EntityLink entity={task} />
          <Button onClick={() => attempt(() => call("loop.resume", { id: task.id }))}>Resume</Button>
        </div>
      ))}
    </div>
  );
}

function Prompt({ agent, loop }: { agent: string; loop: Loop }) {
  const [open, setOpen] = useState(false);
  const { data, error } = useLive("loop.preview", { agent, loop }, { enabled: open, keepPrevious: true });
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="faint">Preview the whole prompt</summary>
      {error && <Problem message={error.message} />}
      {data && (
        <>
          <p className="meta">
            {data.task
              ? `As it would be for #${data.task.number}.`
              : "No ticket is due, so these are only the loop's own parts."}
          </p>
          <Printout label="Prompt">{data.prompt}</Printout>
        </>
      )}
    </details>
  );
}

function PastRuns({ agent }: { agent: string }) {
  const { data, error } = useLive("loop.history", { agent, limit: 20 });
  return (
    <Section title="Latest runs">
      {error && <Problem message={error.message} />}
      {data?.items.length === 0 && <p className="faint">None yet.</p>}
      {data?.items.map((view) => (
        <RunLink key={view.run.id} view={view}>
          <span className="meta">#{view.task.number}</span>
        </RunLink>
      ))}
    </Section>
  );
}
