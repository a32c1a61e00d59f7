import { Workflow } from "lucide-react";
import { useLive } from "../../api/queries";
import { type Level, levelChoices, runtimeChoices } from "../../run/runs";
import { Captioned, Field } from "../../ui/Field";
import { Select } from "../../ui/Select";
import { Pending } from "../../ui/states";
import { PipelineForm } from "./PipelineForm";
import { PipelineRepositories } from "./PipelineRepositories";
import { namesIn, type PipelineSettings } from "./pipelineSettings";
import { GitHub, Linear } from "./Trackers";

/** The pipeline's card, and those of the services that it uses. */
export function Pipeline() {
  const { data: settings, error } = useLive("pipeline.settings", {});
  if (!settings) return <Pending error={error} />;
  const on = settings.repositories.length > 0;
  return (
    <>
      <section aria-label="Pipeline">
        <ul className="boxes">
          <li className="stack">
            <div className="inline">
              <Workflow aria-hidden />
              <h2>Pipeline</h2>
              <span className={on ? "meta good" : "meta"}>{on ? "On" : "Off"}</span>
            </div>
            <p className="faint">
              It takes a ticket to a reviewed pull request in these repositories. It needs one of them, and
              the GitHub token below.
            </p>
          </li>
          <PipelineRepositories repositories={settings.repositories} />
          <li>
            <Rules {...settings} />
          </li>
        </ul>
      </section>
      <GitHub settings={settings} />
      <Linear settings={settings} />
    </>
  );
}

function Rules({
  label = "",
  people = [],
  level,
  reviewer: { runtime = "", model = "" } = {},
}: PipelineSettings) {
  return (
    <PipelineForm
      name="Pipeline rules"
      stored={{ label, people: people.join(", "), level: (level ?? "") as Level | "", runtime, model }}
      change={({ label, people, level, runtime, model }, { reviewer }) => ({
        label: label.trim(),
        people: namesIn(people),
        level: level || undefined,
        reviewer: { ...reviewer, runtime, model: model.trim() },
      })}
    >
      {({ label, people, level, runtime, model }, set) => (
        <>
          <Field
            label="People who may start work, answer and ask for changes"
            placeholder="E-mail addresses on Linear and logins on GitHub"
            value={people}
            set={(people) => set({ people })}
          />
          <div className="fields">
            <Field label="Label of tickets to take" value={label} set={(label) => set({ label })} />
            <Captioned caption="Level of new tickets; at Manual each waits for Play">
              <Select
                label="Level of new tickets"
                value={level}
                choices={[{ value: "", label: "Inherited" }, ...levelChoices]}
                onChange={(level) => set({ level })}
              />
            </Captioned>
            <Captioned caption="Reviewer's runtime">
              <Select
                label="Reviewer's runtime"
                value={runtime}
                choices={[{ value: "", label: "First one free" }, ...runtimeChoices]}
                onChange={(runtime) => set({ runtime })}
              />
            </Captioned>
            <Field
              label="Reviewer's model"
              placeholder="As the policies choose"
              value={model}
              set={(model) => set({ model })}
            />
          </div>
        </>
      )}
    </PipelineForm>
  );
}
