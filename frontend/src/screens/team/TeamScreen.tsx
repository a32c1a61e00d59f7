import "./team.css";
import { useKeys } from "../../lib/keys";
import { setParams, useParam } from "../../lib/url";
import { Pending } from "../../ui/states";
import { Tabs } from "../../ui/Tabs";
import { Screen } from "../Screen";
import { Files } from "./Files";
import { Loops } from "./Loops";
import { MemberPane } from "./MemberPane";
import { Members } from "./Members";
import { Mission } from "./Mission";
import { Models } from "./Models";
import { useTeam } from "./roster";
import { Suite } from "./Suite";

const members = { value: "", label: "Members", View: Members };
const views = [
  members,
  { value: "mission", label: "Mission", View: Mission },
  { value: "loops", label: "Loops", View: Loops },
  { value: "files", label: "Files", View: Files },
  { value: "suite", label: "Suite", View: Suite },
  { value: "models", label: "Tiers and cache", View: Models },
];

const show = (view: string) => setParams({ view, open: "", part: "", q: "" });

export default function TeamScreen() {
  const param = useParam("view");
  const { data: org, error } = useTeam();
  const view = views.find(({ value }) => value === param) ?? members;
  const step = (by: number) => () => show(views.at((views.indexOf(view) + by) % views.length)?.value ?? "");
  useKeys({ "[": step(-1), "]": step(1) });
  return (
    <Screen
      title="Team"
      tools={<Tabs label="View" value={view.value} choices={views} onChange={show} />}
      Details={MemberPane}
    >
      {org ? <view.View org={org} /> : <Pending error={error} />}
    </Screen>
  );
}
