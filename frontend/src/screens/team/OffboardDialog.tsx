import { useState } from "react";
import { call, type Output } from "../../api/client";
import { useRefresh } from "../../api/queries";
import type { Entity } from "../../api/types.gen";
import { useSubmit } from "../../api/useSubmit";
import { closeEntity } from "../../lib/url";
import { Button } from "../../ui/Button";
import { closeDialog, Dialog, showDialog } from "../../ui/Dialog";
import { Check } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Pending } from "../../ui/states";
import { toast } from "../../ui/toast";
import { Outcome } from "./Changes";
import { displayName, sameName, useTeam } from "./roster";
import { usePlan } from "./usePlan";

export const offboard = (member: Entity) => showDialog(<OffboardDialog member={member} />);

function OffboardDialog({ member }: { member: Entity }) {
  const name = member.title;
  const leads = useTeam().data?.members.some(({ entity }) => sameName(entity.member?.reports_to, name));
  const [force, setForce] = useState(false);
  const [partial, setPartial] = useState<Output<"team.offboard">>();
  const plan = usePlan("team.offboard", { name, force, dry_run: true });
  const { submit, busy, error } = useSubmit();
  const refresh = useRefresh();

  async function apply() {
    const outcome = await call("team.offboard", { name, force });
    closeEntity();
    await refresh();
    if (outcome.errors.length > 0) return setPartial(outcome);
    closeDialog();
    toast(`Offboarded ${displayName(member)}`);
  }

  const outcome = partial ?? plan.data;
  return (
    <Dialog
      title={partial ? `${displayName(member)} was offboarded in part` : `Offboard ${displayName(member)}?`}
    >
      <Form onSubmit={() => plan.data && !partial && submit(apply)} error={error}>
        <p className="faint">Nothing is deleted.</p>
        {leads && !partial && (
          <Check checked={force} set={setForce}>
            Also offboard everyone under them
          </Check>
        )}
        {outcome ? <Outcome {...outcome} /> : <Pending error={plan.error} />}
        <footer className="inline">
          <Button data-autofocus onClick={closeDialog}>
            {partial ? "Done" : "Cancel"}
          </Button>
          {!partial && (
            <Button type="submit" className="button danger" disabled={busy || !plan.data}>
              Offboard
            </Button>
          )}
        </footer>
      </Form>
    </Dialog>
  );
}
