import { Plus, Search, Users } from "lucide-react";
import { useMemo } from "react";
import { Link } from "wouter";
import { hasStatus } from "../../api/client";
import { useActions } from "../../lib/keys";
import { setParams, useParam } from "../../lib/url";
import { Button } from "../../ui/Button";
import { SearchBox } from "../../ui/SearchBox";
import { Empty, Problem } from "../../ui/states";
import { Tabs } from "../../ui/Tabs";
import { setupPath } from "../welcome/progress";
import { addMember } from "./AddDialog";
import { Chart } from "./Chart";
import { WaitingFeedback } from "./Feedback";
import { Outline } from "./Outline";
import { type Organisation, useTeam } from "./roster";
import { arrange, narrow, sizeOf } from "./tree";

/** Beyond this many, cards take more scrolling than they are worth. */
const mostCards = 24;

const layouts = [
  { value: "chart", label: "Chart" },
  { value: "list", label: "List" },
];

export function Members({ org: { members } }: { org: Organisation }) {
  const filter = useParam("q");
  const layout = useParam("layout") || (members.length > mostCards ? "list" : "chart");
  const groups = useMemo(() => narrow(arrange(members), filter), [members, filter]);
  const { error } = useTeam();
  useActions("This screen", [{ label: "Add someone…", key: "a", run: () => addMember() }]);

  if (members.length === 0) {
    return (
      <Empty icon={Users} title="Nobody is on the team yet">
        <p>
          An agent joins when it first connects. You can also add people and agents here, or{" "}
          <Link className="link" href={setupPath("team")}>
            see what is on this computer
          </Link>
          .
        </p>
        <Button look="primary" icon={Plus} onClick={() => addMember()}>
          Add someone
        </Button>
      </Empty>
    );
  }
  return (
    <>
      <div className="bar inline">
        <SearchBox label="Filter" />
        <Tabs label="Layout" value={layout} choices={layouts} onChange={(layout) => setParams({ layout })} />
        <Button icon={Plus} title="Add someone (a)" onClick={() => addMember()}>
          Add
        </Button>
      </div>
      <WaitingFeedback members={members} />
      {error && !hasStatus(error, 0) && <Problem message={error.message} />}
      {sizeOf(Object.values(groups).flat()) === 0 ? (
        <Empty icon={Search} title="Nobody matches" />
      ) : layout === "list" ? (
        <Outline groups={groups} />
      ) : (
        <Chart groups={groups} />
      )}
    </>
  );
}
