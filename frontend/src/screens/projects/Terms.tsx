import { useLive } from "../../api/queries";
import { choicesOf } from "../../entity/kinds";
import { Check, Property, TextProperty } from "../../entity/Properties";
import { type Choice, Select } from "../../ui/Select";
import { attempt } from "../../ui/toast";
import { useMemberChoices } from "../team/roster";
import { type Overview, type ProjectEdit, saveProject } from "./project";

const phases = choicesOf(["plan", "active", "maintenance", "complete"]);
const cadences = choicesOf(["daily", "weekly", "biweekly", "monthly"]);
const lifecycles = [
  ...choicesOf(["building", "mature"]),
  { value: "bau", label: "Fixes only" },
  ...choicesOf(["sunset"]),
];

/** A project's settings, each saved as it is changed. */
export function Terms({ overview: { project, cadence } }: { overview: Overview }) {
  const terms = project.project ?? {};
  const members = useMemberChoices();
  const repositories = useLive("entity.list", { type: "repository", limit: 200 }).data?.items ?? [];
  const save = (edit: ProjectEdit) => attempt(() => saveProject(project, edit));

  const choice = (
    name: string,
    field: keyof ProjectEdit,
    props: { value: string; choices: Choice<string>[] },
  ) => (
    <Property name={name}>
      <Select quiet label={name} {...props} onChange={(value) => save({ [field]: value })} />
    </Property>
  );
  const orUnset = (value: string | undefined, choices: Choice<string>[]) => ({
    value: value ?? "",
    choices: value ? choices : [{ value: "", label: "None", disabled: true }, ...choices],
  });
  return (
    <dl className="properties editable terms">
      {choice("Phase", "phase", orUnset(terms.phase, phases))}
      {choice("Vision owner", "vision_owner", members(terms.vision_owner, "You"))}
      {choice("Lifecycle", "lifecycle", { value: terms.lifecycle ?? "building", choices: lifecycles })}
      {choice("Dev owner", "dev_owner", members(terms.dev_owner))}
      {choice("Cadence", "cadence", orUnset(cadence, cadences))}
      {choice("QA owner", "qa_owner", members(terms.qa_owner))}
      {choice("Repository", "repository_id", {
        value: project.repository_id ?? "",
        choices: [
          { value: "", label: "None" },
          ...repositories.map(({ id, title }) => ({ value: id, label: title })),
        ],
      })}
      <TextProperty
        name="Vision file"
        placeholder="The usual place"
        value={terms.vision_path}
        save={(vision_path) => saveProject(project, { vision_path })}
      />
      <Property name="Proposals">
        <Check
          label="Ask for one at each cadence"
          checked={terms.proposes}
          onChange={(proposes) => save({ proposes })}
        />
      </Property>
      <Property name="Auto-advance">
        <Check
          label="Start the next approved version"
          checked={terms.auto_advance}
          onChange={(auto_advance) => save({ auto_advance })}
        />
      </Property>
      <Property name="Paused">
        <Check label="Hold agents back" checked={project.paused} onChange={(paused) => save({ paused })} />
      </Property>
    </dl>
  );
}
