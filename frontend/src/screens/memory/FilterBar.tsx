import { Pin } from "lucide-react";
import { useRef } from "react";
import { useLive } from "../../api/queries";
import { choicesOf, labelOf, nameOf } from "../../entity/kinds";
import { useActions } from "../../lib/keys";
import { setParams } from "../../lib/url";
import { Button } from "../../ui/Button";
import { type Choice, Select } from "../../ui/Select";
import { type Filters, isFiltered, noFilters, periods, scopes, statuses, types } from "./filters";

export function useAgentNames() {
  const { data } = useLive("entity.list", { type: "agent", brief: true, limit: 500 });
  return data?.items.map(({ title }) => title) ?? [];
}

/** `authors` adds those of imported records, who are not agents of this hub. */
export function FilterBar({ filters, authors }: { filters: Filters; authors: string[] }) {
  const bar = useRef<HTMLFieldSetElement>(null);
  useActions("This screen", [
    { label: "Go to the filters", key: "f", run: () => bar.current?.querySelector("select")?.focus() },
  ]);
  const others = [...useAgentNames(), ...authors, filters.author ?? ""].filter(Boolean).sort();

  const select = (
    name: Exclude<keyof Filters, "pinned" | "expired">,
    label: string,
    choices: Choice<string>[],
  ) => (
    <span className="chip" data-set={filters[name] && ""}>
      <Select
        label={label}
        value={filters[name] ?? ""}
        choices={[{ value: "", label: `Any ${label.toLowerCase()}` }, ...choices]}
        onChange={(value) => setParams({ [name]: value })}
      />
    </span>
  );
  const toggle = (name: "pinned" | "expired") => ({
    "aria-pressed": filters[name],
    onClick: () => setParams({ [name]: filters[name] ? "" : "1" }),
  });

  return (
    <fieldset ref={bar} className="memory-bar inline wrap" aria-label="Filters">
      {select(
        "type",
        "Type",
        types.map((value) => ({ value, label: `${labelOf(value)}s` })),
      )}
      {select("status", "Status", choicesOf(statuses))}
      {select(
        "author",
        "Author",
        [...new Set(["owner", ...others])].map((value) => ({ value, label: nameOf(value) })),
      )}
      {select("scope", "Scope", choicesOf([...scopes]))}
      {select(
        "past",
        "Time",
        periods.map((value) => ({ value, label: `Past ${value}` })),
      )}
      <Button icon={Pin} {...toggle("pinned")}>
        Pinned
      </Button>
      <Button {...toggle("expired")}>With expired</Button>
      {isFiltered(filters) && (
        <Button look="ghost" onClick={() => setParams(noFilters)}>
          Clear
        </Button>
      )}
    </fieldset>
  );
}
