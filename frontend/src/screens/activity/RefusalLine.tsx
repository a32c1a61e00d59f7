import { useQuery } from "@tanstack/react-query";
import { call } from "../../api/client";
import type { Change } from "../../api/types.gen";
import { EntityName } from "../../entity/EntityLink";
import { stopped } from "../../policy/rulings";

/** Who was stopped, by which module and why. The change itself holds only the reason. */
export function RefusalLine({ change }: { change: Change }) {
  // Not live, as a refusal never changes. The pane shows any failure to read it.
  const { data } = useQuery({
    queryKey: ["refusal", change.entity_id],
    queryFn: ({ signal }) => call("entity.context", { id: change.entity_id }, signal),
  });
  const work = data?.ancestors.find(({ id }) => id === change.parent_id);
  return (
    <>
      <span className="strong">{data?.entity.source ?? "A policy"}</span>{" "}
      <span className="faint">{data ? stopped(data.entity.assignee, data.entity.kind) : "stopped work"}</span>{" "}
      {work && <EntityName entity={work} />}{" "}
      <span className="faint clip refusal-reason" dir="auto" title={change.title}>
        · {change.title}
      </span>
    </>
  );
}
