import { Link } from "wouter";
import { call, type Input, type Output } from "../../api/client";
import { useLive, useRefresh } from "../../api/queries";
import { useSubmit } from "../../api/useSubmit";
import { workspaceId } from "../../api/workspace";
import { useDraft } from "../../lib/draft";
import { urlWith } from "../../lib/url";
import { Captioned, Field } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { SaveBar } from "../../ui/SaveBar";
import { Select } from "../../ui/Select";
import { Pending } from "../../ui/states";
import { toast } from "../../ui/toast";
import { Page } from "../Page";
import { displayName, type Organisation, useMemberChoices } from "./roster";

/** Every agent's loop at a glance, and what they share. */
export function Loops({ org }: { org: Organisation }) {
  const { data: loops, error } = useLive("loop.list", {});
  if (!loops) return <Pending error={error} />;
  const agents = org.members.map(({ entity }) => entity).filter(({ member }) => !member?.human);
  return (
    <Page>
      <p className="faint">
        A loop hands an agent its own tickets, one at a time, as the automation level allows.
      </p>
      {agents.length > 0 && (
        <ul className="boxes" aria-label="Loops">
          {agents.map((agent) => {
            const view = loops.items.find((loop) => loop.agent === agent.title);
            return (
              <li key={agent.id} className="inline">
                <Link className="link clip" href={`~${urlWith({ open: agent.id, part: "loop" })}`}>
                  {displayName(agent)}
                </Link>
                {view?.qa && <span className="tag">QA</span>}
                <span className="faint clip grow">{view?.reason}</span>
                {view?.paused && <span className="meta warn">{view.paused.length} paused</span>}
                <span className={view?.loop.enabled ? "meta good" : "meta"}>
                  {view ? (view.loop.enabled ? "On" : "Off") : "No loop"}
                </span>
              </li>
            );
          })}
        </ul>
      )}
      <Shared stored={loops} />
    </Page>
  );
}

function Shared({ stored }: { stored: Output<"loop.list"> }) {
  const [edits, setEdits, discard] = useDraft<Input<"loop.configure">>(`loops.${workspaceId.get()}`, {});
  const { submit, busy, error } = useSubmit();
  const refresh = useRefresh();
  const members = useMemberChoices();
  const { preamble = "", qa_lead = "" } = { ...stored, ...edits };
  const changed = preamble !== (stored.preamble ?? "") || qa_lead !== (stored.qa_lead ?? "");
  const save = () =>
    submit(async () => {
      await call("loop.configure", edits);
      await refresh();
      discard();
      toast("Loop settings saved");
    });
  return (
    <Form aria-label="What all loops share" error="" onSubmit={() => changed && save()}>
      <div className="fields">
        <Field
          label="Preamble"
          rows={5}
          placeholder="It opens every loop's prompt."
          value={preamble}
          set={(preamble) => setEdits({ ...edits, preamble })}
        />
        <Captioned caption="QA lead, the default tester">
          <Select
            label="QA lead"
            {...members(qa_lead)}
            onChange={(qa_lead) => setEdits({ ...edits, qa_lead })}
          />
        </Captioned>
      </div>
      <SaveBar changed={changed} busy={busy} error={error} onDiscard={discard} />
    </Form>
  );
}
