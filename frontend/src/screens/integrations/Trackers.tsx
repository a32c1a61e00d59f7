import { GitPullRequest, Ticket } from "lucide-react";
import { call } from "../../api/client";
import { useLive } from "../../api/queries";
import { Button } from "../../ui/Button";
import { Check, Field } from "../../ui/Field";
import { attempt } from "../../ui/toast";
import { Integration } from "./Integration";
import { PipelineForm } from "./PipelineForm";
import { namesIn, type PipelineSettings, useConfigure } from "./pipelineSettings";

async function test(service: "github" | "linear") {
  const { account } = await call("pipeline.test", { service });
  return account ? <Account name={account} /> : "The key works.";
}

/** Whose key it is. Until they are on the list, the pipeline takes them for a stranger. */
function Account({ name }: { name: string }) {
  const people = useLive("pipeline.settings", {}).data?.people ?? [];
  const configure = useConfigure();
  const isListed = people.some((person) => person.toLowerCase() === name.toLowerCase());
  const add = () => attempt(() => configure(({ people = [] }) => ({ people: [...people, name] })));
  return (
    <span className="inline wrap">
      The key works. It belongs to {name}, who is {!isListed && "not yet "}among the pipeline's people.
      {!isListed && <Button onClick={add}>Add to the people</Button>}
    </span>
  );
}

export function GitHub({ settings }: { settings: PipelineSettings }) {
  return (
    <Integration
      name="GitHub"
      icon={GitPullRequest}
      about="The pipeline opens pull requests here, and reads their checks and comments. Give it a classic token with the repo scope. Agents never get it."
      keyName="github"
      keyTitle="Token"
      configured={settings.repositories.length > 0}
      testsKeyAlone
      test={() => test("github")}
    >
      <PipelineForm
        name="GitHub issues"
        stored={{ github_issues: settings.github_issues }}
        change={(it) => it}
      >
        {({ github_issues }, set) => (
          <Check checked={github_issues} set={(github_issues) => set({ github_issues })}>
            Take issues labelled “{settings.label}” from the pipeline's repositories
          </Check>
        )}
      </PipelineForm>
    </Integration>
  );
}

export function Linear({
  settings: { linear = false, linear_teams = [], label },
}: {
  settings: PipelineSettings;
}) {
  return (
    <Integration
      name="Linear"
      icon={Ticket}
      about="Tickets come from here, and get the pipeline's questions and progress as comments. The key must read, write and comment. Agents never get it."
      keyName="linear"
      keyTitle="API key"
      configured={linear}
      testsKeyAlone
      test={() => test("linear")}
    >
      <PipelineForm
        name="Linear tickets"
        stored={{ linear, teams: linear_teams.join(", ") }}
        change={({ linear, teams }) => ({ linear, linear_teams: namesIn(teams) })}
      >
        {({ linear, teams }, set) => (
          <>
            <Check checked={linear} set={(linear) => set({ linear })}>
              Take tickets labelled “{label}”
            </Check>
            <Field
              label="Teams"
              placeholder="All, or keys such as ENG, WEB"
              value={teams}
              set={(teams) => set({ teams })}
            />
          </>
        )}
      </PipelineForm>
    </Integration>
  );
}
