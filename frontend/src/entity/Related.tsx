import { Plus } from "lucide-react";
import { useLive } from "../api/queries";
import type { Entity, Type } from "../api/types.gen";
import { IconButton } from "../ui/Button";
import { createWork } from "./CreateDialog";
import { EntityLink } from "./EntityLink";
import { Evidence } from "./Facts";
import { labelOf } from "./kinds";
import type { Context } from "./Pane";
import { ProgressBar } from "./ProgressBar";
import { Section } from "./Section";

export const oldestFirst = (entities: Entity[]) => entities.toSorted((a, b) => a.ordinal - b.ordinal);

export function LinkSection({ title, entities }: { title: string; entities: Entity[] }) {
  if (entities.length === 0) return null;
  return (
    <Section title={title}>
      {entities.map((entity) => (
        <div key={entity.id}>
          <EntityLink entity={entity}>
            <span className="meta trailing">
              {entity.type === "refusal"
                ? entity.source
                : labelOf(entity.receipt?.verification ?? entity.status)}
            </span>
          </EntityLink>
          <div className="evidence">
            <Evidence items={entity.url ? [entity.url] : (entity.receipt?.evidence ?? [])} />
          </div>
        </div>
      ))}
    </Section>
  );
}

export function Children({ context: { entity, children } }: { context: Context }) {
  const isTask = entity.type === "task";
  const add = (
    <IconButton
      icon={Plus}
      label={isTask ? "Add a subtask" : "Add work"}
      onClick={() => createWork(entity)}
    />
  );
  return (
    <Section title={isTask ? "Subtasks" : "Work"} action={add}>
      {oldestFirst(children).map((child) => (
        <EntityLink key={child.id} entity={child}>
          <span className="trailing fixed">
            <ProgressBar progress={child.progress} />
          </span>
        </EntityLink>
      ))}
    </Section>
  );
}

/** What an entity is about. A pending decision also shows that subject's proof, to be judged by. */
export function About({ context: { entity, ancestors } }: { context: Context }) {
  const subject = ancestors.find((ancestor) => ancestor.id === entity.parent_id);
  if (!subject) return null;
  return (
    <>
      <LinkSection title="About" entities={[subject]} />
      {entity.status === "pending" && <ProofOf id={subject.id} />}
    </>
  );
}

function ProofOf({ id }: { id: string }) {
  const { data, error } = useLive("entity.context", { id });
  if (error && !data) return <p className="bad">{error.message}</p>;
  const proof = data?.attached.filter(({ type }) => type === "artifact" || type === "receipt");
  return <LinkSection title="Evidence" entities={proof ?? []} />;
}

const attachmentTypes: Type[] = ["decision", "artifact", "receipt", "plan", "note", "refusal"];

export function Attachments({ attached }: { attached: Entity[] }) {
  return attachmentTypes.map((type) => (
    <LinkSection
      key={type}
      title={`${labelOf(type)}s`}
      entities={attached.filter((entity) => entity.type === type)}
    />
  ));
}
