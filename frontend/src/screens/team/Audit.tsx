import { useState } from "react";
import { call, type Input } from "../../api/client";
import { useLive, useRefresh } from "../../api/queries";
import { useSubmit } from "../../api/useSubmit";
import { count } from "../../lib/words";
import { Button } from "../../ui/Button";
import { showDialog } from "../../ui/Dialog";
import { Check } from "../../ui/Field";
import { Pending, Problem, Refusal } from "../../ui/states";
import { attempt, toast } from "../../ui/toast";
import { Changes, Errors, isInConflict, Warnings } from "./Changes";
import { ConfigPath, useConfig } from "./ConfigPath";
import { UndoAudit } from "./UndoAudit";
import { requireUnchanged, usePlan } from "./usePlan";

export function Audit() {
  const config = useConfig();
  const [force, setForce] = useState(false);
  const [failures, setFailures] = useState<string[]>([]);
  const { data: report, error: unread, refetch } = usePlan("team.audit", { config, force, dry_run: true });
  const { submit, busy, error } = useSubmit();
  const refresh = useRefresh();

  async function apply() {
    if (!report) return;
    await requireUnchanged(report, refetch);
    const { errors } = await call("team.audit", { config, force, dry_run: false });
    setFailures(errors);
    await Promise.all([refetch(), refresh()]);
    setForce(false);
    if (errors.length === 0) toast("Audit applied");
  }

  const conflicts = force ? 0 : (report?.files.filter(isInConflict).length ?? 0);
  const changes = (report?.files.length ?? 0) - conflicts;
  return (
    <div className="stack">
      <p className="faint">
        It takes the reporting tree from openclaw.json, and tells each agent its place and rules in SOUL.md
        and AGENTS.md.
      </p>
      <ConfigPath used={report?.config} onLook={refetch} />
      {unread ? (
        <p className="card reason">
          <Refusal message={unread.message} />
        </p>
      ) : (
        !report && <Pending error={null} />
      )}
      {report && !unread && (
        <>
          <div className="inline wrap">
            <p className="grow strong" role="status">
              {count(report.scanned, "agent")}:{" "}
              {changes > 0 ? `${count(changes, "file")} would change` : "no file would change"}
              {conflicts > 0 && `, ${conflicts} in conflict`}
            </p>
            {(force || conflicts > 0) && (
              <Check checked={force} set={setForce}>
                Overwrite hand edits
              </Check>
            )}
            <Button look="ghost" onClick={() => showDialog(<UndoAudit onUndone={refetch} />)}>
              Undo the audit…
            </Button>
            <Button look={changes > 0 ? "primary" : "plain"} disabled={busy} onClick={() => submit(apply)}>
              Apply the audit
            </Button>
          </div>
          {error && <Problem message={error} />}
          <Errors errors={[...failures, ...report.errors]} />
          <Warnings warnings={report.warnings} />
          <Changes files={report.files} />
        </>
      )}
      <Triggers />
    </div>
  );
}

const triggers = [
  ["on_start", "When the hub starts"],
  ["on_change", "When the config, the team or its figures change"],
  ["on_spawn", "When an agent is spawned"],
] as const;

function Triggers() {
  const config = useConfig();
  const { data: settings, error } = useLive("team.audit_settings", {});
  const refresh = useRefresh();
  if (!settings) return <Pending error={error} />;
  const set = (change: Input<"team.audit_settings">) =>
    attempt(() => call("team.audit_settings", change).then(refresh));
  return (
    <div className="card stack">
      <Check checked={settings.enabled} set={(enabled) => set({ enabled, config })}>
        Audit without asking
      </Check>
      <p className="meta">Agents may then audit too, and the top agent and HR may add and offboard.</p>
      {triggers.map(([key, label]) => (
        <Check
          key={key}
          checked={settings[key]}
          disabled={!settings.enabled}
          set={(on) => set({ [key]: on })}
        >
          <span className={settings.enabled ? "" : "faint"}>{label}</span>
        </Check>
      ))}
    </div>
  );
}
