import "./team.css";
import { setParams, useParam } from "../../lib/url";
import { Pending } from "../../ui/states";
import { ViewTabs } from "../../ui/ViewTabs";
import { Screen } from "../Screen";
import { Files } from "./Files";
import { Loops } from "./Loops";
import { MemberPane } from "./MemberPane";
import { Members } from "./Members";
import { Mission } from "./Mission";
import { Models } from "./Models";
import { useTeam } from "./roster";
import { Suite } from "./Suite";
import { teamViews } from "./views";

const bodies = { "": Members, mission: Mission, loops: Loops, files: Files, suite: Suite, models: Models };

const show = (view: string) => setParams({ view, open: "", part: "", q: "" });

export default function TeamScreen() {
  const param = useParam("view");
  const { data: org, error } = useTeam();
  const view = teamViews.find(({ value }) => value === param) ?? teamViews[0];
  const Body = bodies[view.value];
  return (
    <Screen
      title="Team"
      tools={<ViewTabs value={view.value} choices={teamViews} onChange={show} />}
      Details={MemberPane}
    >
      {org ? <Body org={org} /> : <Pending error={error} />}
    </Screen>
  );
}
