import { BookOpen, Plus, Search } from "lucide-react";
import { useMemo } from "react";
import { useLive, useLivePages } from "../../api/queries";
import type { Type } from "../../api/types.gen";
import { labelOf } from "../../entity/kinds";
import { writeNote } from "../../entity/NoteDialog";
import { setParams, useParam } from "../../lib/url";
import { Button } from "../../ui/Button";
import { Command } from "../../ui/Command";
import { List } from "../../ui/List";
import { SearchBox } from "../../ui/SearchBox";
import { Select } from "../../ui/Select";
import { Empty, Pending } from "../../ui/states";
import { Screen } from "../Screen";
import { MemoryRow } from "./MemoryRow";
import { rowOfEntity, rowOfHit } from "./rows";

const types: Type[] = ["note", "decision", "task", "artifact", "receipt", "comment", "plan"];
const typeFilters = [
  { value: "", label: "Any type" },
  ...types.map((type) => ({ value: type, label: `${labelOf(type)}s` })),
];

export function MemoryScreen() {
  const query = useParam("q").trim();
  const typeParam = useParam("type");
  const type = types.find((known) => known === typeParam);

  const tools = (
    <>
      <span className="grow" />
      <Button icon={Plus} title="Write a note (n)" onClick={writeNote}>
        New note
      </Button>
    </>
  );
  const filters = (
    <>
      <SearchBox label="Search or ask a question" />
      <Select
        label="Type"
        value={type ?? ""}
        choices={typeFilters}
        onChange={(type) => setParams({ type })}
      />
    </>
  );
  return (
    <Screen title="Memory" tools={tools} filters={filters}>
      {query ? <Results query={query} type={type} /> : <Recent type={type} />}
    </Screen>
  );
}

function Results({ query, type }: { query: string; type: Type | undefined }) {
  const { data, error, isPlaceholderData } = useLive(
    "memory.search",
    { query, type, limit: 50 },
    { keepPrevious: true },
  );
  const rows = useMemo(() => data?.results.map(rowOfHit), [data]);
  if (!rows) return <Pending error={error} />;
  if (rows.length === 0) {
    return (
      <Empty icon={Search} title="Nothing found">
        <p>
          {type
            ? `No ${type} has those words. Try any type.`
            : "Try other words, or write down what you know."}
        </p>
      </Empty>
    );
  }
  return (
    // Each query starts at its best result.
    <List key={`${type} ${query} ${isPlaceholderData}`} label="Results" rows={rows}>
      {(row) => <MemoryRow row={row} />}
    </List>
  );
}

function Recent({ type }: { type: Type | undefined }) {
  const { items, error, loadMore } = useLivePages("entity.list", {
    types: type ? [type] : ["note", "decision"],
    brief: true,
    limit: 100,
  });
  const rows = useMemo(() => items?.map(rowOfEntity), [items]);
  if (!rows) return <Pending error={error} />;
  if (rows.length === 0) {
    return (
      <Empty icon={BookOpen} title={type ? `No ${type}s yet` : "Nothing remembered yet"}>
        <p>What you and your agents write down is here for all of them to find. Import what you have:</p>
        <Command text="orghub import markdown PATH" />
      </Empty>
    );
  }
  return (
    <List key={type} label="Recent" rows={rows} onNearEnd={loadMore}>
      {(row) => <MemoryRow row={row} />}
    </List>
  );
}
