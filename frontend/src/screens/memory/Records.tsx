import { BookOpen, Import, Search, Waypoints } from "lucide-react";
import { useLocation } from "wouter";
import { graphPath } from "../../entity/actions";
import { writeNote } from "../../entity/NoteDialog";
import { setParams, useOpenId, useParam } from "../../lib/url";
import { count } from "../../lib/words";
import { Button } from "../../ui/Button";
import { List } from "../../ui/List";
import { SearchBox } from "../../ui/SearchBox";
import { Empty, Pending } from "../../ui/states";
import { importMemory } from "../welcome/importMemory";
import { FilterBar } from "./FilterBar";
import { isFiltered, noFilters, useFilters } from "./filters";
import { MemoryRow } from "./MemoryRow";
import type { MemoryItem } from "./rows";
import { mostResults, useRecords } from "./useRecords";

const itself = (row: MemoryItem) => row;

export function Records() {
  const filters = useFilters();
  const openId = useOpenId();
  const { rows, asked, error, gaveUp, loadMore } = useRecords(useParam("q").trim(), filters);
  const [, navigate] = useLocation();
  const actions = ({ id }: MemoryItem) => [
    !openId && { label: "Show in the graph", key: "v", icon: Waypoints, run: () => navigate(graphPath(id)) },
  ];
  const found = rows?.length === mostResults ? `Best ${mostResults}` : count(rows?.length ?? 0, "result");

  return (
    <>
      <div className="bar inline memory-search">
        <SearchBox label="Search or ask a question" />
        <span className="meta" role="status">
          {asked?.query ? found : "Newest first"}
        </span>
      </div>
      <FilterBar filters={filters} authors={rows?.map(({ author }) => author) ?? []} />
      {!rows || !asked ? (
        <Pending error={error} />
      ) : rows.length === 0 ? (
        <Nothing searched={asked.query !== ""} filtered={isFiltered(asked.filters)} />
      ) : (
        // Each question starts at its best result.
        <List
          key={JSON.stringify(asked)}
          label={asked.query ? "Results" : "Recent"}
          rows={rows}
          actions={actions}
          subject={itself}
          onNearEnd={gaveUp ? undefined : loadMore}
        >
          {(row) => <MemoryRow row={row} />}
        </List>
      )}
      {gaveUp && (
        <footer className="memory-foot inline">
          <span className="meta grow">Older records have not been looked at. A search covers them all.</span>
          <Button onClick={loadMore}>Look further back</Button>
        </footer>
      )}
    </>
  );
}

function Nothing({ searched, filtered }: { searched: boolean; filtered: boolean }) {
  if (!searched && !filtered) {
    return (
      <Empty icon={BookOpen} title="Nothing remembered yet">
        <p>What you and your agents write down is here for all of them to find.</p>
        <Button look="primary" icon={Import} onClick={importMemory}>
          Import what you have
        </Button>
      </Empty>
    );
  }
  return (
    <Empty icon={Search} title="Nothing found">
      <p>{filtered ? "Nothing passes these filters." : "Try other words, or write down what you know."}</p>
      {filtered ? (
        <Button onClick={() => setParams(noFilters)}>Clear the filters</Button>
      ) : (
        <Button onClick={writeNote}>Write a note</Button>
      )}
    </Empty>
  );
}
