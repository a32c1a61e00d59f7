import { Link } from "wouter";
import { useSubmit } from "../../api/useSubmit";
import { Form } from "../../ui/Form";
import { SaveBar } from "../../ui/SaveBar";
import { toast } from "../../ui/toast";
import { Page } from "../Page";
import { setupPath } from "../welcome/progress";
import { CharterFields, useCharter } from "./CharterFields";
import type { Organisation } from "./roster";

export function Mission({ org }: { org: Organisation }) {
  const charter = useCharter(org);
  const { submit, busy, error } = useSubmit();
  const save = () =>
    submit(async () => {
      await charter.save();
      toast("Mission and values saved");
    });
  return (
    <Page>
      <p className="faint">Every agent finds these at the top of its ORG.md.</p>
      <Form aria-label="Mission and values" error="" onSubmit={() => charter.changed && save()}>
        <CharterFields {...charter} />
        <SaveBar changed={charter.changed} busy={busy} error={error} onDiscard={charter.discard}>
          <Link className="link" href={setupPath()}>
            Run the setup again
          </Link>
        </SaveBar>
      </Form>
    </Page>
  );
}
