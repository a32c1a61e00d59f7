import { Milestone, Plus } from "lucide-react";
import { useActions } from "../../lib/keys";
import { Button } from "../../ui/Button";
import { Empty } from "../../ui/states";
import { Page } from "../Page";
import type { Overview } from "./project";
import { Track } from "./Track";
import { editVersion } from "./VersionForm";

/** The project's own versions, then those of each component that has some. */
export function Roadmap({ overview }: { overview: Overview }) {
  const { project, components, versions } = overview;
  const add = () => editVersion(overview);
  useActions("This screen", [{ label: "Add a version…", key: "a", icon: Plus, run: add }]);
  if (versions.length === 0) {
    return (
      <Empty icon={Milestone} title="No versions yet">
        <p>Add one yourself, or press Launch on the overview to have one proposed.</p>
        <Button look="primary" icon={Plus} onClick={add}>
          Add a version
        </Button>
      </Empty>
    );
  }
  const byParent = Map.groupBy(versions, ({ milestone }) => milestone.parent_id);
  return (
    <Page>
      <div className="inline">
        <p className="faint grow">The team may build what stands above the line. Drag it to approve more.</p>
        <Button icon={Plus} title="Add a version (a)" onClick={add}>
          Add a version
        </Button>
      </div>
      {[project, ...components].map((parent) => {
        const own = byParent.get(parent.id);
        return own && <Track key={parent.id} overview={overview} parent={parent} versions={own} />;
      })}
    </Page>
  );
}
