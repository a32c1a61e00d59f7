import { useQuery } from "@tanstack/react-query";
import { call } from "../../api/client";
import type { Entity } from "../../api/types.gen";
import { EntityName } from "../../entity/EntityLink";
import { EntityIcon, PriorityIcon } from "../../entity/icons";
import { labelOf, nameOf, titleOf } from "../../entity/kinds";
import { describeHoldup } from "../../entity/waits";
import { capitalize, preview } from "../../lib/words";
import { isRaisedByPolicy } from "../../policy/rulings";
import { RunLine } from "../../run/RunLine";
import { Age } from "../../ui/Age";
import type { InboxItem } from "./rows";

export function InboxRow({ row }: { row: InboxItem }) {
  if ("heading" in row) {
    return (
      <>
        {row.heading} <span className="meta">{row.count}</span>
      </>
    );
  }
  if ("view" in row) return <RunLine view={row.view} />;
  if ("past" in row) {
    const { past } = row;
    return (
      <>
        <EntityIcon entity={past} />
        <EntityName entity={past} />
        <span className="meta clip outcome-of" dir="auto">
          {past.run?.result ?? past.decision?.answer ?? (past.type === "decision" && labelOf(past.status))}
        </span>
        <span className="meta clip person">
          {nameOf(past.assignee ?? (past.type === "note" ? past.author : ""))}
        </span>
        <Age at={past.updated_at} />
      </>
    );
  }
  const { entity, waits } = row;
  return (
    <>
      <span className="row-icon">
        <EntityIcon entity={entity} />
      </span>
      <div className="row-lines">
        <div className="inline strong">
          <EntityName entity={entity} />
          <span className="inline fixed trailing">
            <PriorityIcon priority={entity.priority} />
            <Age at={waits ? entity.updated_at : entity.created_at} />
          </span>
        </div>
        <p className="meta clip">
          {entity.decision?.with && <span className="strong">With {entity.decision.with} · </span>}
          {waits ? (
            waits.map(describeHoldup).join(" · ")
          ) : isRaisedByPolicy(entity) ? (
            capitalize(preview(entity.body))
          ) : (
            <WhoAsks decision={entity} />
          )}
        </p>
      </div>
    </>
  );
}

function WhoAsks({ decision: { author, decision, parent_id: id = "" } }: { decision: Entity }) {
  // Not live: a read per row on every change is too much for a title. The pane shows any failure to read it.
  const { data: subject } = useQuery({
    queryKey: ["subject", id],
    queryFn: ({ signal }) => call("entity.get", { id }, signal),
    enabled: id !== "",
    staleTime: 10_000,
  });
  const about = subject ? ` ${decision?.blocking ? "· holds up" : "· about"} ${titleOf(subject)}` : "";
  return `${nameOf(decision?.asker ?? author)} asked${about}`;
}
