import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { call } from "../api/client";
import { liveKey } from "../api/queries";
import type { Type } from "../api/types.gen";
import { showDialog } from "../ui/Dialog";
import { matching, type Option, Picker } from "../ui/Picker";
import type { Subject } from "../ui/selection";
import { EntityIcon } from "./icons";
import { labelOf, titleOf } from "./kinds";

type Props = {
  title: string;
  types: Type[];
  /** Names the choice of no entity, which gives an empty id. */
  none?: string;
  onPick: (id: string) => void;
};

/** Asks for one entity, found by its words. */
export const pickEntity = (props: Props) => showDialog(<PickDialog {...props} />);

const limit = 8;

/** Whoever picks is typing a name, so the shortest titles that have the words lead. A number or id is exact. */
function byTitle(found: Subject[], query: string) {
  const [best] = found;
  const exact = best && (query.replace("#", "") === `${best.number}` || best.id.startsWith(query));
  const named = matching(
    found.map((entity) => ({ entity, label: entity.title })),
    query,
  )
    .sort((a, b) => a.label.length - b.label.length)
    .map(({ entity }) => entity);
  return [...new Set(exact ? found : [...named, ...found])].slice(0, limit);
}

/** The best matches for a query, or with none the newest entities. */
export function useFound(query: string, types?: Type[], enabled = true) {
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: [...liveKey, "pick", types, query],
    queryFn: async ({ signal }): Promise<Subject[]> =>
      query
        ? byTitle((await call("memory.search", { query, types, limit: 3 * limit }, signal)).results, query)
        : (await call("entity.list", { types, limit, brief: true }, signal)).items,
    placeholderData: keepPreviousData,
    enabled,
  });
  return { found: (enabled && data) || [], error, stale: enabled && !error && (isPlaceholderData || !data) };
}

export const optionOf = (entity: Subject, run: () => void): Option => ({
  id: entity.id,
  label: titleOf(entity),
  icon: <EntityIcon entity={entity} />,
  hint: <span className="meta">{entity.number ? `#${entity.number}` : labelOf(entity.type)}</span>,
  run,
});

function PickDialog({ title, types, none, onPick }: Props) {
  const [typed, setTyped] = useState("");
  const { found, error, stale } = useFound(typed.trim(), types);
  const options = [
    ...found.map((entity) => optionOf(entity, () => onPick(entity.id))),
    ...matching(none ? [{ id: "", label: none, run: () => onPick("") }] : [], typed),
  ];
  return (
    <Picker
      {...{ title, typed, options, stale, error }}
      placeholder="Find by words or #number"
      onType={setTyped}
    />
  );
}
