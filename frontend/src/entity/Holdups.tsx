import { call } from "../api/client";
import { Button } from "../ui/Button";
import { attempt } from "../ui/toast";
import { update } from "./actions";
import { EntityLink } from "./EntityLink";
import type { Context } from "./Pane";
import { holdupLead } from "./waits";

/** Why work cannot go on, with the way out of each reason. */
export function Holdups({ context: { entity, waits } }: { context: Context }) {
  if (waits.length === 0) return null;
  const dropDependency = (id: string) =>
    update(entity, { depends_on: entity.depends_on?.filter((other) => other !== id) });
  return (
    <ul className="card" aria-label="Why it waits">
      {waits.map((holdup) => (
        <li key={holdup.entity.id} className="holdup inline">
          <span className={holdup.stuck ? "fixed bad" : "fixed faint"}>{holdupLead(holdup)}</span>
          <EntityLink entity={holdup.entity} />
          {holdup.kind === "blocker" &&
            (holdup.entity.kind === "loop-pause" ? (
              <Button onClick={() => attempt(() => call("loop.resume", { id: entity.id }))}>Resume</Button>
            ) : (
              <Button onClick={() => update(holdup.entity, { status: "done" })}>Unblock</Button>
            ))}
          {holdup.stuck && entity.depends_on?.includes(holdup.entity.id) && (
            <Button onClick={() => dropDependency(holdup.entity.id)}>Stop waiting</Button>
          )}
        </li>
      ))}
    </ul>
  );
}
