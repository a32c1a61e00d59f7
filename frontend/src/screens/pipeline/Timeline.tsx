import { Circle, CircleCheck, CircleDot, CircleMinus, CircleX } from "lucide-react";
import { useLive } from "../../api/queries";
import { Problem } from "../../ui/states";
import { phasesOf } from "./phases";
import type { Ticket } from "./stages";

const looks = {
  ahead: { Icon: Circle, word: "Not yet" },
  active: { Icon: CircleDot, word: "Under way" },
  passed: { Icon: CircleCheck, word: "Passed" },
  failed: { Icon: CircleX, word: "Failed" },
  skipped: { Icon: CircleMinus, word: "Skipped" },
};

/** One task's way from its prompt to its merge. */
export function Timeline({ standing }: { standing: Ticket }) {
  const { id, parent_id, flow } = standing.task;
  const { data: own, error } = useLive("entity.context", { id });
  const ticket = useLive("entity.context", { id: (flow?.part && parent_id) || id }).data;
  if (!own) return error ? <Problem message={error.message} /> : <div className="timeline" />;
  return (
    <ol className="timeline" aria-label="Timeline">
      {phasesOf(standing, own.attached, flow?.part ? ticket?.attached : []).map(({ name, state, detail }) => {
        const { Icon, word } = looks[state];
        return (
          <li key={name} className={name === "Parts" ? "wide" : undefined} data-state={state}>
            <span className="inline">
              <Icon role="img" aria-label={word} />
              {name}
            </span>
            <span className="meta clip" title={detail}>
              {detail}
            </span>
          </li>
        );
      })}
    </ol>
  );
}
