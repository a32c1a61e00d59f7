import { FolderKanban, Plus } from "lucide-react";
import { Link } from "wouter";
import { useLivePages } from "../../api/queries";
import { projectPath } from "../../entity/actions";
import { labelOf } from "../../entity/kinds";
import { ProgressBar } from "../../entity/ProgressBar";
import { useActions, useKeys } from "../../lib/keys";
import { Button } from "../../ui/Button";
import { Empty, Pending } from "../../ui/states";
import { Page } from "../Page";
import { createProject } from "./NewProject";

const step = (by: number) => () => {
  const links = [...document.querySelectorAll<HTMLElement>(".project-link")];
  links[Math.max(links.indexOf(document.activeElement as HTMLElement) + by, 0)]?.focus();
};

export function ProjectList() {
  const { items, error, hasMore, loadMore } = useLivePages("project.list", {});
  useKeys({ j: step(1), k: step(-1) });
  useActions("This screen", [{ label: "New project…", key: "a", run: createProject }]);
  if (!items) return <Pending error={error} />;
  if (items.length === 0) {
    return (
      <Empty icon={FolderKanban} title="No projects yet">
        <p>A project has a vision, a roadmap and a board. You approve a version, and the team ships it.</p>
        <Button look="primary" icon={Plus} onClick={createProject}>
          Create a project
        </Button>
      </Empty>
    );
  }
  return (
    <Page>
      <ul className="boxes projects">
        {items.map(({ project, current_version, proposal_id }) => (
          <li key={project.id}>
            <Link className="project-link inline" href={projectPath(project.id)}>
              <span className="strong clip" dir="auto">
                {project.title}
              </span>
              {current_version && <span className="tag">v{current_version}</span>}
              <span className="faint clip grow" dir="auto">
                {project.body}
              </span>
              {proposal_id && <span className="meta accent">A proposal waits for you</span>}
              {project.paused && <span className="meta warn">Paused</span>}
              <span className="meta if-roomy">{labelOf(project.project?.phase ?? "")}</span>
              <span className="fixed">
                <ProgressBar progress={project.progress} />
              </span>
            </Link>
          </li>
        ))}
      </ul>
      {hasMore && <Button onClick={loadMore}>Show more</Button>}
    </Page>
  );
}
