import { useMemo } from "react";
import type { Type } from "../api/types.gen";
import { useWork } from "../api/work";
import { Select } from "../ui/Select";
import { mayHold, titleOf } from "./kinds";

type Props = { type: Type; value: string; onChange: (id: string) => void; quiet?: boolean };

/** Chooses among the groups that may hold work of this type. A task is offered only if it is the parent already. */
export function ParentSelect({ type, value, onChange, quiet }: Props) {
  const { data: work } = useWork();
  const choices = useMemo(() => {
    const pathOf = (id: string | undefined): string[] => {
      const entity = id ? work?.get(id) : undefined;
      return entity ? [...pathOf(entity.parent_id), titleOf(entity)] : [];
    };
    const parents = [...(work?.values() ?? [])]
      .filter((entity) => entity.id === value || (entity.type !== "task" && mayHold(entity.type, type)))
      .map(({ id }) => ({
        value: id,
        label: pathOf(id).toReversed().join(" ‹ "),
        path: pathOf(id).join("\n"),
      }))
      .sort((a, b) => a.path.localeCompare(b.path));
    return [{ value: "", label: "No parent" }, ...parents];
  }, [work, type, value]);
  return <Select quiet={quiet} label="Part of" value={value} choices={choices} onChange={onChange} />;
}
