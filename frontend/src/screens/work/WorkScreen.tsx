import "./work.css";
import { Archive, ListTree, Plus, Search } from "lucide-react";
import { lazy, Suspense, useDeferredValue, useMemo } from "react";
import { useLivePages } from "../../api/queries";
import type { Entity } from "../../api/types.gen";
import { useWork } from "../../api/work";
import { createWork } from "../../entity/CreateDialog";
import { choicesOf, isClosed, matcher, workStatuses, workTypes } from "../../entity/kinds";
import { setParams, useParam } from "../../lib/url";
import { Button } from "../../ui/Button";
import { SearchBox } from "../../ui/SearchBox";
import { Select } from "../../ui/Select";
import { Empty, Pending } from "../../ui/states";
import { ViewTabs } from "../../ui/ViewTabs";
import { Screen } from "../Screen";
import { Tree } from "./Tree";
import { WorkBoard } from "./WorkBoard";

const Picture = lazy(() => import("./Picture"));

export const views = [
  { value: "", label: "Tree" },
  { value: "board", label: "Board" },
  { value: "progress", label: "Progress" },
  { value: "dependencies", label: "Dependencies" },
];

const statusFilters = [
  { value: "", label: "Any status" },
  { value: "open", label: "Open" },
  ...choicesOf(workStatuses),
  { value: "archived", label: "Archived" },
];

export function WorkScreen() {
  const view = useParam("view");
  const status = useParam("status");
  const filter = useDeferredValue(useParam("q")); // The typed letter shows before the rows are sifted.

  const matches = useMemo(() => {
    const matchesText = matcher(filter);
    const matchesStatus = (entity: Entity) =>
      status === "open" ? !isClosed(entity.status) : ["", "archived", entity.status].includes(status);
    return (entity: Entity) => matchesStatus(entity) && matchesText(entity);
  }, [filter, status]);

  const tools = (
    <>
      <ViewTabs value={view} choices={views} onChange={(view) => setParams({ view })} />
      <span className="grow" />
      <Button icon={Plus} title="Create work (c)" onClick={() => createWork()}>
        New
      </Button>
    </>
  );
  if (view === "progress" || view === "dependencies") {
    return (
      <Screen title="Work" tools={tools}>
        <Suspense>
          <Picture view={view} />
        </Suspense>
      </Screen>
    );
  }
  const filters = (
    <>
      <SearchBox label="Filter by title, person or label" />
      <Select
        label="Show"
        value={status}
        choices={statusFilters}
        onChange={(status) => setParams({ status })}
      />
    </>
  );
  return (
    <Screen title="Work" tools={tools} filters={filters}>
      {status === "archived" ? (
        <Archived matches={matches} />
      ) : (
        // A new filter starts from the top with everything unfolded.
        <Current key={`${status} ${filter}`} board={view === "board"} matches={matches} />
      )}
    </Screen>
  );
}

type Matches = (entity: Entity) => boolean;

function Current({ board, matches }: { board: boolean; matches: Matches }) {
  const { data: work, error } = useWork();
  if (!work) return <Pending error={error} />;
  if (work.size === 0) {
    return (
      <Empty icon={ListTree} title="No work yet">
        <p>Create a task, or ask a connected agent to plan an initiative in orghub.</p>
        <Button look="primary" icon={Plus} onClick={() => createWork()}>
          Create a task
        </Button>
      </Empty>
    );
  }
  if (![...work.values()].some(matches)) {
    return (
      <Empty icon={Search} title="No work matches">
        <Button onClick={() => setParams({ q: "", status: "" })}>Clear filters</Button>
      </Empty>
    );
  }
  return board ? <WorkBoard work={work} matches={matches} /> : <Tree work={work} matches={matches} />;
}

function Archived({ matches }: { matches: Matches }) {
  const { items, error, loadMore } = useLivePages("entity.list", {
    types: workTypes,
    archived: true,
    brief: true,
    limit: 200,
  });
  const work = useMemo(() => new Map(items?.map((entity) => [entity.id, entity])), [items]);
  if (!items) return <Pending error={error} />;
  if (items.length === 0) return <Empty icon={Archive} title="Nothing is archived" />;
  return <Tree work={work} matches={matches} onNearEnd={loadMore} />;
}
