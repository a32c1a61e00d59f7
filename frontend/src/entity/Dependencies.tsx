import { Plus, X } from "lucide-react";
import { useState } from "react";
import type { Entity } from "../api/types.gen";
import { useSubmit } from "../api/useSubmit";
import { useWork } from "../api/work";
import { useActions } from "../lib/keys";
import { IconButton } from "../ui/Button";
import { closeDialog, Dialog, showDialog } from "../ui/Dialog";
import { Form } from "../ui/Form";
import { saveEdit, update } from "./actions";
import { EntityLink, EntityName } from "./EntityLink";
import { EntityIcon } from "./icons";
import { matcher } from "./kinds";
import type { Context } from "./Pane";
import { LinkSection } from "./Related";
import { Section } from "./Section";

const mostCandidates = 8;

export function Dependencies({ context: { entity, dependencies, dependents } }: { context: Context }) {
  const remove = (id: string) =>
    update(entity, { depends_on: entity.depends_on?.filter((other) => other !== id) });
  const pick = () => showDialog(<Picker entity={entity} />);
  useActions("This item", [
    !entity.archived && { label: "Add a dependency…", key: "D", icon: Plus, run: pick },
  ]);
  const add = <IconButton icon={Plus} label="Add a dependency" shortcut="Shift+D" onClick={pick} />;
  return (
    <>
      <Section title="Depends on" action={add}>
        {dependencies.map((dependency) => (
          <div key={dependency.id} className="inline">
            <EntityLink entity={dependency} />
            <IconButton
              icon={X}
              label={`Remove the dependency on ${dependency.title}`}
              onClick={() => remove(dependency.id)}
            />
          </div>
        ))}
      </Section>
      <LinkSection title="Needed by" entities={dependents} />
    </>
  );
}

function Picker({ entity }: { entity: Entity }) {
  const { id } = entity;
  const { data: work, error: readError } = useWork();
  const [filter, setFilter] = useState("");
  const { submit, error } = useSubmit();

  const current = work?.get(id)?.depends_on ?? [];
  const candidates = [...(work?.values() ?? [])]
    .filter((other) => other.id !== id && !current.includes(other.id))
    .filter(matcher(filter))
    .slice(0, mostCandidates);

  const add = (dependency: Entity) =>
    submit(async () => {
      await saveEdit(entity, { depends_on: [...current, dependency.id] });
      closeDialog();
    });

  return (
    <Dialog title="What must be done first?">
      <Form onSubmit={() => candidates[0] && add(candidates[0])} error={readError?.message ?? error}>
        <input
          data-autofocus
          className="field"
          aria-label="Find work"
          placeholder="Find by title or #number. Enter takes the first."
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
        <div>
          {candidates.map((candidate) => (
            <button
              key={candidate.id}
              type="button"
              className="candidate inline"
              onClick={() => add(candidate)}
            >
              <EntityIcon entity={candidate} />
              <EntityName entity={candidate} />
            </button>
          ))}
          {work && candidates.length === 0 && <p className="faint">No other work matches.</p>}
        </div>
      </Form>
    </Dialog>
  );
}
