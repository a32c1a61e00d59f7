import { useState } from "react";
import { call } from "../../api/client";
import { useSubmit } from "../../api/useSubmit";
import { Button } from "../../ui/Button";
import { closeDialog, Dialog, showDialog } from "../../ui/Dialog";
import { Check } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Pending } from "../../ui/states";
import { Changes, isInConflict } from "./Changes";
import { requireUnchanged, usePlan } from "./usePlan";

export function GuideFiles() {
  const { data, error, refetch } = usePlan("team.guide_settings", { dry_run: true });
  if (!data) return <Pending error={error} />;
  const review = (enabled: boolean) => showDialog(<GuideDialog enabled={enabled} onDone={refetch} />);
  const conflicts = data.enabled ? data.files.filter(isInConflict) : [];
  return (
    <div className="stack">
      <div className="card stack">
        <Check checked={data.enabled} set={review}>
          Keep ORG.md current in each agent's home folder
        </Check>
        <p className="meta">It holds the mission, their role, the team and their feedback.</p>
      </div>
      <Changes files={conflicts} />
      {conflicts.length > 0 && (
        <p>
          <Button onClick={() => review(true)}>Resolve the conflicts…</Button>
        </p>
      )}
    </div>
  );
}

function GuideDialog({ enabled, onDone }: { enabled: boolean; onDone: () => Promise<unknown> }) {
  const [force, setForce] = useState(false);
  const {
    data: plan,
    error: unread,
    refetch,
  } = usePlan("team.guide_settings", { enabled, force, dry_run: true });
  const { submit, busy, error } = useSubmit();
  async function apply() {
    if (!plan) return;
    await requireUnchanged(plan, refetch);
    await call("team.guide_settings", { enabled, force });
    await onDone();
    closeDialog();
  }
  return (
    <Dialog title={enabled ? "Keep ORG.md current?" : "Take ORG.md out of the agents' folders?"}>
      <Form onSubmit={() => submit(apply)} error={error}>
        {plan ? <Changes files={plan.files} /> : <Pending error={unread} />}
        {plan?.files.length === 0 && (
          <p className="faint">
            No file changes now. An agent gets one once its profile names a home folder.
          </p>
        )}
        {(force || plan?.files.some(isInConflict)) && (
          <Check checked={force} set={setForce}>
            Back up and overwrite what is in conflict
          </Check>
        )}
        <footer className="inline">
          <Button data-autofocus onClick={closeDialog}>
            Cancel
          </Button>
          <Button type="submit" look="primary" disabled={busy || !plan}>
            {enabled ? "Keep it current" : "Take it out"}
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}
