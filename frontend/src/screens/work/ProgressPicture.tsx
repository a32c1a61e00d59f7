import { ChartBarStacked, ChevronRight } from "lucide-react";
import { useMemo } from "react";
import type { WorkIndex } from "../../api/work";
import { EntityName } from "../../entity/EntityLink";
import { StatusIcon } from "../../entity/icons";
import { labelOf } from "../../entity/kinds";
import { setParams } from "../../lib/url";
import { count } from "../../lib/words";
import { List } from "../../ui/List";
import { RowButton } from "../../ui/RowButton";
import { Empty } from "../../ui/states";
import { progressOf, shares, type Tally } from "./pictures";

const totalOf = (tally: Tally) => Object.values(tally).reduce((sum, n) => sum + n, 0);
const enter = (of: string) => setParams({ of, open: "" });

export function ProgressPicture({ work, id }: { work: WorkIndex; id: string }) {
  const { whole, rows } = useMemo(() => {
    const { whole, parts } = progressOf(work, id);
    return {
      whole,
      rows: parts.map((part) => ({ ...part, key: part.entity.id, entityId: part.entity.id, height: 38 })),
    };
  }, [work, id]);
  const total = totalOf(whole);
  if (rows.length === 0) {
    return (
      <Empty icon={ChartBarStacked} title="Nothing to measure yet">
        <p>Add tasks here, and this shows how far they have come.</p>
      </Empty>
    );
  }
  return (
    <>
      <div className="progress-whole stack">
        <p>
          <b>{Math.floor((100 * (whole.Done ?? 0)) / (total || 1))}%</b>{" "}
          <span className="faint">of {count(total, "task")} done</span>
        </p>
        <Bar tally={whole} />
        <ul className="inline wrap legend">
          {shares.map(
            (share) =>
              whole[share] && (
                <li key={share} className="inline meta">
                  <i data-share={share} /> {share}{" "}
                  <span className="strong">{whole[share].toLocaleString()}</span>
                </li>
              ),
          )}
        </ul>
      </div>
      <List
        label="Progress by part"
        rows={rows}
        actions={({ key, deeper }) => [
          deeper && { label: "Go into it", key: "l", icon: ChevronRight, run: () => enter(key) },
        ]}
      >
        {({ entity, tally, deeper }) => (
          <>
            <StatusIcon status={entity.status} />
            <span className="inline grow">
              <EntityName entity={entity} />
            </span>
            {totalOf(tally) > 0 ? (
              <>
                <span className="meta">
                  {tally.Done ?? 0}/{totalOf(tally)}
                </span>
                <Bar tally={tally} />
              </>
            ) : (
              <span className="meta">{labelOf(entity.status)}</span>
            )}
            <span className="progress-into">
              {deeper && (
                <RowButton
                  icon={ChevronRight}
                  label="Go into it"
                  shortcut="l"
                  onClick={() => enter(entity.id)}
                />
              )}
            </span>
          </>
        )}
      </List>
    </>
  );
}

function Bar({ tally }: { tally: Tally }) {
  const present = shares.filter((share) => tally[share]);
  const label = present.map((share) => `${share}: ${tally[share]}`).join(", ") || "No tasks";
  return (
    <span className="shares" role="img" aria-label={label} title={label}>
      {present.map((share) => (
        <i key={share} data-share={share} style={{ flexGrow: tally[share] }} />
      ))}
    </span>
  );
}
