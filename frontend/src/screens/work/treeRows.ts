import type { Entity } from "../../api/types.gen";
import type { WorkIndex } from "../../api/work";
import type { Row } from "../../ui/List";

export type TreeRow = Row & { entity: Entity; level: number };

/** Matching work under its ancestors, in the order it was created, without what is folded away. */
export function treeRows(work: WorkIndex, matches: (entity: Entity) => boolean, folded: ReadonlySet<string>) {
  const shown = new Set([...work.values()].filter(matches));
  for (const entity of shown) {
    const parent = work.get(entity.parent_id ?? "");
    if (parent) shown.add(parent);
  }
  const childrenOf = Map.groupBy(
    [...shown].sort((a, b) => a.ordinal - b.ordinal),
    (entity) => work.get(entity.parent_id ?? ""),
  );

  const rows: TreeRow[] = [];
  const addChildren = (parent: Entity | undefined, level: number) => {
    for (const entity of childrenOf.get(parent) ?? []) {
      const expanded = childrenOf.has(entity) ? !folded.has(entity.id) : undefined;
      rows.push({ key: entity.id, entityId: entity.id, height: 34, entity, level, expanded });
      if (expanded) addChildren(entity, level + 1);
    }
  };
  addChildren(undefined, 1);
  return rows;
}
