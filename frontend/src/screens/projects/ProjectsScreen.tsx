import "./projects.css";
import { Plus } from "lucide-react";
import { useLive, useLivePages } from "../../api/queries";
import { useParam } from "../../lib/url";
import { Button } from "../../ui/Button";
import { Select } from "../../ui/Select";
import { Pending } from "../../ui/states";
import { ViewTabs } from "../../ui/ViewTabs";
import { Screen } from "../Screen";
import { createProject } from "./NewProject";
import { ProjectBoard } from "./ProjectBoard";
import { ProjectList } from "./ProjectList";
import { ProjectPage } from "./ProjectPage";
import { showView } from "./project";
import { Roadmap } from "./Roadmap";
import { Vision } from "./Vision";

const overviewView = { value: "", label: "Overview", View: ProjectPage };
const views = [
  overviewView,
  { value: "board", label: "Board", View: ProjectBoard },
  { value: "roadmap", label: "Roadmap", View: Roadmap },
  { value: "vision", label: "Vision", View: Vision },
];

export default function ProjectsScreen() {
  const id = useParam("project");
  if (id) return <Project id={id} />;
  const tools = (
    <>
      <span className="grow" />
      <Button icon={Plus} title="Create a project (a)" onClick={createProject}>
        New project
      </Button>
    </>
  );
  return (
    <Screen title="Projects" tools={tools}>
      <ProjectList />
    </Screen>
  );
}

function Project({ id }: { id: string }) {
  const param = useParam("view");
  const { data: overview, error } = useLive("project.get", { id });
  const { items = [] } = useLivePages("project.list", {});
  const view = views.find(({ value }) => value === param) ?? overviewView;

  const choices = items.map(({ project }) => ({ value: project.id, label: project.title }));
  if (!choices.some(({ value }) => value === id))
    choices.push({ value: id, label: overview?.project.title ?? "" });
  const tools = (
    <>
      <span className="project-switch">
        <Select
          quiet
          label="Project"
          value={id}
          choices={choices}
          onChange={(project) => showView(view.value, { project })}
        />
      </span>
      <ViewTabs value={view.value} choices={views} onChange={showView} />
    </>
  );
  return (
    <Screen title="Projects" tools={tools}>
      {overview ? <view.View key={id} overview={overview} /> : <Pending error={error} />}
    </Screen>
  );
}
