import { useState } from "react";
import { call, type Output } from "../../api/client";
import { useRefresh } from "../../api/queries";
import type { Entity } from "../../api/types.gen";
import { useSubmit } from "../../api/useSubmit";
import { Button } from "../../ui/Button";
import { closeDialog, Dialog, showDialog } from "../../ui/Dialog";
import { Captioned, Field } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Select } from "../../ui/Select";
import { Tabs } from "../../ui/Tabs";
import { toast } from "../../ui/toast";
import { Outcome } from "./Changes";
import { bossChoices, displayName, sameName, useTeam } from "./roster";

export const addMember = (boss?: Entity) => showDialog(<AddDialog boss={boss} />);

const kinds = [
  { value: "agent", label: "An agent" },
  { value: "person", label: "A person" },
];

function AddDialog({ boss }: { boss: Entity | undefined }) {
  const members = useTeam().data?.members ?? [];
  const top = members.find(({ entity }) => entity.member?.layer === "L0")?.entity.title;
  const [draft, setDraft] = useState({ kind: "agent", name: "", domain: "", model: "", boss: boss?.title });
  const [outcome, setOutcome] = useState<Output<"team.add">>();
  const { submit, busy, error } = useSubmit();
  const refresh = useRefresh();
  const { domain, model } = draft;
  const [name, human, parent] = [draft.name.trim(), draft.kind === "person", draft.boss ?? top ?? "owner"];
  const failed = outcome && outcome.status !== "planned";

  function set(change: Partial<typeof draft>) {
    setDraft({ ...draft, ...change });
    setOutcome(undefined);
  }

  async function add() {
    // Saving under a name that is taken would replace that member's profile.
    if (members.some(({ entity }) => sameName(entity.title, name))) {
      throw new Error(`${name} is on the team already. Choose another name.`);
    }
    if (human) await call("team.save", { name, domain, human });
    else if (parent === "" || parent === "owner")
      await call("team.save", { name, domain, model, reports_to: parent });
    else {
      const input = { name, domain, model, parent };
      if (!outcome) {
        const plan = await call("team.add", { ...input, dry_run: true });
        if (plan.files.length > 0) return setOutcome(plan);
      }
      const done = await call("team.add", input);
      if (done.errors.length > 0) return setOutcome(done);
    }
    await refresh();
    closeDialog();
    toast(`Added ${name}`);
  }

  return (
    <Dialog title={boss ? `Add an agent under ${displayName(boss)}` : "Add someone"}>
      <Form onSubmit={() => (failed ? closeDialog() : submit(add))} error={error}>
        {!boss && <Tabs label="Kind" value={draft.kind} choices={kinds} onChange={(kind) => set({ kind })} />}
        <div className="fields">
          <Field
            first
            required
            label="Name"
            placeholder="It cannot be changed later"
            value={draft.name}
            set={(name) => set({ name })}
          />
          <Field
            label="Domain"
            placeholder="Such as marketing"
            value={domain}
            set={(domain) => set({ domain })}
          />
          {!human && (
            <>
              <Captioned caption="Reports to">
                <Select
                  label="Reports to"
                  value={parent}
                  choices={bossChoices(members)}
                  onChange={(boss) => set({ boss })}
                />
              </Captioned>
              <Field label="Model" placeholder="Optional" value={model} set={(model) => set({ model })} />
            </>
          )}
        </div>
        {outcome && (
          <div className="stack" role="status">
            <h3>{failed ? "Added, but not all went well" : "What will happen"}</h3>
            <Outcome {...outcome} />
          </div>
        )}
        <footer className="inline">
          <Button type="submit" look="primary" disabled={busy}>
            {failed ? "Done" : outcome ? "Add and write the files" : "Add"}
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}
