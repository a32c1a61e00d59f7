import { ChevronDown, ChevronRight } from "lucide-react";
import { useMemo, useState } from "react";
import type { Entity } from "../../api/types.gen";
import type { WorkIndex } from "../../api/work";
import { EntityName } from "../../entity/EntityLink";
import { StatusIcon, TypeIcon } from "../../entity/icons";
import { isClosed } from "../../entity/kinds";
import { Marks } from "../../entity/Marks";
import { IconButton } from "../../ui/Button";
import { List } from "../../ui/List";
import { type TreeRow, treeRows } from "./treeRows";

const entityOf = (row: TreeRow) => row.entity;

const indent = 20;
const deepestIndent = 8;

type Props = { work: WorkIndex; matches: (entity: Entity) => boolean; onNearEnd?: () => void };

export function Tree({ work, matches, onNearEnd }: Props) {
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const rows = useMemo(() => treeRows(work, matches, folded), [work, matches, folded]);

  const toggle = (row: TreeRow) => setFolded(folded.symmetricDifference(new Set([row.key])));

  function keys(row: TreeRow) {
    const fold = () => row.expanded === true && toggle(row);
    const unfold = () => row.expanded === false && toggle(row);
    return { h: fold, ArrowLeft: fold, l: unfold, ArrowRight: unfold };
  }

  return (
    <List tree label="Work" rows={rows} keys={keys} subject={entityOf} onNearEnd={onNearEnd}>
      {(row) => <TreeLine row={row} onToggle={() => toggle(row)} />}
    </List>
  );
}

function TreeLine({ row: { entity, level, expanded }, onToggle }: { row: TreeRow; onToggle: () => void }) {
  const isGroup = entity.type !== "task";
  const tone = isClosed(entity.status) ? "faint" : isGroup ? "strong" : "";
  return (
    <>
      <span className="fold" style={{ marginLeft: Math.min(level - 1, deepestIndent) * indent }}>
        {expanded !== undefined && (
          <IconButton
            tabIndex={-1}
            icon={expanded ? ChevronDown : ChevronRight}
            label={expanded ? "Fold" : "Unfold"}
            onClick={(event) => {
              event.stopPropagation();
              onToggle();
            }}
          />
        )}
      </span>
      <StatusIcon status={entity.status} />
      <span className={`inline grow ${tone}`}>
        {isGroup && <TypeIcon type={entity.type} />}
        <EntityName entity={entity} />
      </span>
      {entity.labels?.slice(0, 2).map((label) => (
        <span key={label} className="tag if-roomy">
          {label}
        </span>
      ))}
      <Marks entity={entity} />
    </>
  );
}
