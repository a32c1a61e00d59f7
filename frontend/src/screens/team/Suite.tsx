import { call } from "../../api/client";
import { useSubmit } from "../../api/useSubmit";
import { count } from "../../lib/words";
import { Button } from "../../ui/Button";
import { Pending, Problem, Refusal } from "../../ui/states";
import { toast } from "../../ui/toast";
import { Page } from "../Page";
import { Changes, isInConflict } from "./Changes";
import { ConfigPath, useConfig } from "./ConfigPath";
import { usePlan } from "./usePlan";

export function Suite() {
  const config = useConfig();
  const { data: plan, error: unread, refetch } = usePlan("suite.plan", { config });
  const { submit, busy, error } = useSubmit();
  const apply = () =>
    submit(async () => {
      await call("suite.apply", { config, digest: plan?.digest }).finally(refetch);
      toast("Suite applied");
    });

  // The config is the last file, and the one most worth a look.
  const all = plan ? [...plan.files.slice(-1), ...plan.files.slice(0, -1)] : [];
  const files = all.filter(({ action }) => action !== "noop");
  const conflicts = files.filter(isInConflict).length;
  const changes = files.length - conflicts;
  const due = changes > 0 || plan?.agents.some(({ on_roster }) => !on_roster);
  return (
    <Page>
      <p className="faint">
        Seven ready-made OpenClaw agents, each with a domain and a skill. Nothing is written until you apply
        the plan, and a file in conflict is left alone.
      </p>
      <ConfigPath used={plan?.config} onLook={refetch} />
      {unread ? (
        <p className="card reason">
          <Refusal message={unread.message} />
        </p>
      ) : (
        !plan && <Pending error={null} />
      )}
      {plan && !unread && (
        <>
          <ul className="tiles" aria-label="Agents of the suite">
            {plan.agents.map(({ id, name, in_config, on_roster, from_pack }) => (
              <li key={id} className="card">
                <p className="strong clip">{name}</p>
                <p className={in_config && on_roster ? "meta good" : "meta"}>
                  {in_config && on_roster ? "Installed" : "Will be added"}
                  {from_pack && " · OrgX skill pack"}
                </p>
              </li>
            ))}
          </ul>
          <div className="inline">
            <p className="grow strong" role="status">
              {changes > 0 ? `${count(changes, "file")} would change` : "No file would change"}
              {conflicts > 0 && `, ${conflicts} in conflict`}
            </p>
            <Button look="primary" disabled={busy || !due} onClick={apply}>
              Apply the plan
            </Button>
          </div>
          {error && <Problem message={error} />}
          <Changes files={files} />
        </>
      )}
    </Page>
  );
}
