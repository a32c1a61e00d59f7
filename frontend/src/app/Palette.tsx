import { Search } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { nameSubjects } from "../entity/edits";
import { optionOf, useFound } from "../entity/PickDialog";
import { type Action, currentActions, type Group, paletteKey } from "../lib/keys";
import { showDialog } from "../ui/Dialog";
import { Keys } from "../ui/Keys";
import { matching, type Option, Picker } from "../ui/Picker";
import { opened, pointedAt, selection } from "../ui/selection";
import { pathTo } from "./DeepLink";

const mostActions = 8;

/** What is on offer is read once, so that an update cannot change what an action is about. */
export function showPalette() {
  const item = pointedAt.get() ?? opened.get();
  const headings: Partial<Record<Group, string>> = {
    "Selected items": `Selected: ${nameSubjects(Object.values(selection.get()).flat())}`,
    "This item": item && `This item: ${nameSubjects([item])}`,
  };
  const all = currentActions()
    .filter(({ key }) => key !== paletteKey)
    .map((action) => ({ ...action, group: headings[action.group] ?? action.group }));
  showDialog(<Palette all={all} />);
}

/** Finds any action that is on offer, and any record. */
function Palette({ all }: { all: (Action & { group: string })[] }) {
  const [, navigate] = useLocation();
  const [typed, setTyped] = useState("");
  const query = typed.trim();
  const { found, error, stale } = useFound(query, undefined, query !== "");

  const offered = query ? matching(all, query).slice(0, mostActions) : all.filter(({ sought }) => !sought);
  const actions = [...Map.groupBy(offered, ({ group }) => group).values()].flat().map(
    ({ label, group, key, icon: Icon, run }): Option => ({
      id: `${group} ${label}`,
      label,
      group,
      icon: Icon && <Icon />,
      hint: <Keys binding={key} />,
      run,
    }),
  );

  const search = () => navigate(`/memory/?${new URLSearchParams({ q: query })}`);
  const records = [
    ...found.map((entity) => optionOf(entity, () => navigate(pathTo(entity)))),
    ...(query
      ? [{ id: "search", label: `Search Memory for “${query}”`, icon: <Search />, run: search }]
      : []),
  ].map((option) => ({ ...option, group: "Records" }));

  // Records come last, so that their arrival moves nothing.
  return (
    <Picker
      title="Command palette"
      placeholder="Find an action, a screen, a record or #number"
      typed={typed}
      onType={setTyped}
      options={[...actions, ...records]}
      stale={stale && actions.length === 0}
      error={error}
    />
  );
}
