import "./welcome.css";
import { type ReactNode, useEffect, useRef } from "react";
import { useLocation } from "wouter";
import { call } from "../../api/client";
import { useSubmit } from "../../api/useSubmit";
import { workspaceId } from "../../api/workspace";
import { projectPath } from "../../entity/actions";
import { useDraft } from "../../lib/draft";
import { modKey } from "../../lib/keys";
import { setParams, useParam } from "../../lib/url";
import { Button } from "../../ui/Button";
import { Field } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Pending } from "../../ui/states";
import { Tabs } from "../../ui/Tabs";
import { Page } from "../Page";
import { Screen } from "../Screen";
import { CharterFields, useCharter } from "../team/CharterFields";
import { type Organisation, useTeam } from "../team/roster";
import { Found } from "./Found";
import type { Step } from "./progress";
import Welcome from "./Welcome";

const steps: { value: Step; label: string }[] = [
  { value: "organisation", label: "1. Organisation" },
  { value: "team", label: "2. Team" },
  { value: "project", label: "3. First project" },
];

const goTo = (setup: Step) => setParams({ setup });

export default function Wizard() {
  const param = useParam("setup");
  if (param !== "welcome") return <Steps param={param} />;
  const done = (
    <Button className="button trailing" onClick={() => setParams({ setup: "", open: "" })}>
      Go to Home
    </Button>
  );
  return (
    <Screen title="Welcome" tools={done}>
      <Welcome />
    </Screen>
  );
}

function Steps({ param }: { param: string }) {
  const step = steps.find(({ value }) => value === param)?.value ?? "organisation";
  const { data: org, error } = useTeam();
  const [, leave] = useLocation();
  const skip = (
    <Button look="ghost" className="button ghost trailing" onClick={() => leave("/inbox/")}>
      Skip the setup
    </Button>
  );
  return (
    <Screen title="Setup" tools={skip}>
      <Page>
        <div className="wizard stack">
          <Tabs label="Step" value={step} choices={steps} onChange={goTo} />
          {!org && <Pending error={error} />}
          {org && step === "organisation" && <OrganisationStep org={org} />}
          {org && step === "team" && <TeamStep org={org} />}
          {org && step === "project" && <ProjectStep leave={leave} />}
        </div>
      </Page>
    </Screen>
  );
}

/** Takes the focus to its first field, or else to its heading. */
function StepFrame({ title, about, children }: { title: string; about: string; children: ReactNode }) {
  const frame = useRef<HTMLElement>(null);
  useEffect(() => {
    const field = frame.current?.querySelector<HTMLInputElement>("input[data-autofocus]");
    (field ?? frame.current?.querySelector("h2"))?.focus();
    field?.select();
  }, []);
  return (
    <section ref={frame} className="stack">
      <div>
        <h2 tabIndex={-1}>{title}</h2>
        <p className="faint">{about}</p>
      </div>
      {children}
    </section>
  );
}

function OrganisationStep({ org }: { org: Organisation }) {
  const charter = useCharter(org);
  const { submit, busy, error } = useSubmit();
  const next = () =>
    submit(async () => {
      if (charter.changed) await charter.save();
      goTo("team");
    });
  return (
    <StepFrame
      title="What are you building?"
      about="This heads every agent's ORG.md. You can change it later, under Team."
    >
      <Form onSubmit={next} error={error}>
        <CharterFields {...charter} />
        <footer className="inline">
          <Button look="ghost" onClick={() => goTo("team")}>
            Skip this step
          </Button>
          <Button type="submit" look="primary" title={`${modKey}+Enter`} disabled={busy}>
            Continue
          </Button>
        </footer>
      </Form>
    </StepFrame>
  );
}

function TeamStep({ org }: { org: Organisation }) {
  return (
    <StepFrame
      title="Who is on the team?"
      about="This is what orghub found on this computer. It changes no file before you have seen the change."
    >
      <Found members={org.members} />
      <footer className="inline">
        <Button look="primary" onClick={() => goTo("project")}>
          Continue
        </Button>
      </footer>
    </StepFrame>
  );
}

function ProjectStep({ leave }: { leave: (path: string) => void }) {
  const [draft, setDraft, discard] = useDraft(`first-project.${workspaceId.get()}`, { title: "", body: "" });
  const { submit, busy, error } = useSubmit();
  const create = () =>
    submit(async () => {
      const { id } = await call("project.save", draft);
      discard();
      leave(projectPath(id));
    });
  return (
    <StepFrame
      title="What comes first?"
      about="It gets a board and a roadmap, which you or your agents fill."
    >
      <Form onSubmit={create} error={error}>
        <Field
          first
          required
          label="Project"
          placeholder="Launch the beta"
          value={draft.title}
          set={(title) => setDraft({ ...draft, title })}
        />
        <Field
          label="Goal"
          rows={4}
          placeholder="What does done look like?"
          value={draft.body}
          set={(body) => setDraft({ ...draft, body })}
        />
        <footer className="inline">
          <Button look="ghost" onClick={() => leave("/inbox/")}>
            Finish without one
          </Button>
          <Button type="submit" look="primary" title={`${modKey}+Enter`} disabled={busy}>
            Create and finish
          </Button>
        </footer>
      </Form>
    </StepFrame>
  );
}
