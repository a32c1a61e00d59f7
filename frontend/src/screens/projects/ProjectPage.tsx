import { Pencil, X } from "lucide-react";
import { call } from "../../api/client";
import type { Entity, Status } from "../../api/types.gen";
import { EntityLink } from "../../entity/EntityLink";
import { StatusIcon } from "../../entity/icons";
import { labelOf } from "../../entity/kinds";
import { Marks } from "../../entity/Marks";
import { Section } from "../../entity/Section";
import { TextSection } from "../../entity/TextSection";
import { openEntity } from "../../lib/url";
import { Button, IconButton } from "../../ui/Button";
import { closeDialog, Dialog, showDialog } from "../../ui/Dialog";
import { Markdown } from "../../ui/Markdown";
import { attempt } from "../../ui/toast";
import { Page } from "../Page";
import { AddLine } from "./AddLine";
import { NextVersion } from "./NextVersion";
import { type Overview, saveProject, showView } from "./project";
import { Tally } from "./Tally";
import { Terms } from "./Terms";

export function ProjectPage({ overview }: { overview: Overview }) {
  const { project, components, columns } = overview;
  return (
    <Page>
      <div className="stack">
        <div className="title">
          <h2 className="grow" dir="auto">
            {project.title}
          </h2>
          <IconButton icon={Pencil} label="Open its details" onClick={() => openEntity(project.id)} />
        </div>
        {project.body && <Markdown text={project.body} />}
      </div>
      <NextVersion overview={overview} />
      <div className="inline wrap counts">
        {(Object.entries(columns) as [Status, number][]).map(([status, count]) => (
          <Button key={status} look="ghost" onClick={() => showView("board")}>
            <span aria-hidden>
              <StatusIcon status={status} />
            </span>
            {labelOf(status)} <span className="strong">{count.toLocaleString()}</span>
          </Button>
        ))}
      </div>
      <Outcomes overview={overview} />
      <Terms overview={overview} />
      <TextSection
        id={project.id}
        noun="guardrails"
        placeholder="What must every run and proposal keep to?"
        value={project.project?.guardrails}
        save={(guardrails) => saveProject(project, { guardrails })}
      />
      <Section title="Components">
        {components.map((component) => (
          <EntityLink key={component.id} entity={component}>
            {component.kind && <span className="tag">{component.kind}</span>}
            <span className="inline fixed trailing">
              <Marks entity={component} />
            </span>
          </EntityLink>
        ))}
        <AddLine
          label="Add a component"
          add={(title) => call("entity.create", { type: "workstream", parent_id: project.id, title })}
        />
      </Section>
    </Page>
  );
}

function Outcomes({ overview: { project, outcomes } }: { overview: Overview }) {
  const { id } = project;
  const reached = outcomes.filter(({ done_at }) => done_at).length;
  return (
    <Section
      title="Outcomes"
      action={
        outcomes.length > 0 && (
          <span className="meta">
            {reached} of {outcomes.length} reached
          </span>
        )
      }
    >
      {outcomes.map((outcome) => (
        <div key={outcome.id} className="inline">
          <label className="inline grow reason">
            <input
              className="fixed"
              type="checkbox"
              checked={Boolean(outcome.done_at)}
              onChange={() => attempt(() => call("outcome.toggle", { id, outcome_id: outcome.id }))}
            />
            {outcome.text}
          </label>
          <Tally {...outcome.tasks} noun="linked tickets" />
          <IconButton
            icon={X}
            label={`Remove “${outcome.text}”`}
            onClick={() => showDialog(<RemoveOutcome project={project} outcome={outcome} />)}
          />
        </div>
      ))}
      <AddLine label="Add an outcome" add={(text) => call("outcome.add", { id, text })} />
    </Section>
  );
}

function RemoveOutcome({ project, outcome }: { project: Entity; outcome: Overview["outcomes"][number] }) {
  function remove() {
    closeDialog();
    attempt(() => call("outcome.remove", { id: project.id, outcome_id: outcome.id }));
  }
  return (
    <Dialog title="Remove this outcome?">
      <p className="reason">“{outcome.text}” goes for good. The tickets that serve it stay.</p>
      <footer className="inline">
        <Button data-autofocus look="primary" onClick={remove}>
          Remove
        </Button>
      </footer>
    </Dialog>
  );
}
