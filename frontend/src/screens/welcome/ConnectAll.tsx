import { Plug } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { call, messageOf, type Output } from "../../api/client";
import { useLive, useRefresh } from "../../api/queries";
import { useSubmit } from "../../api/useSubmit";
import { Section } from "../../entity/Section";
import { createStore } from "../../lib/store";
import { capitalize, listed } from "../../lib/words";
import { Button } from "../../ui/Button";
import { closeDialog, Dialog, showDialog } from "../../ui/Dialog";
import { FileDiff } from "../../ui/FileDiff";
import { Form } from "../../ui/Form";
import { Problem } from "../../ui/states";
import { stayOnWelcome } from "./progress";

type Plan = Output<"client.preview">;

/** What is left for the owner to do in each client that was just connected. */
const nextSteps = createStore<Record<string, string>>({});

/** Connects every client on this computer after one look at the changes. */
export function ConnectAll() {
  const { data, error: unlisted } = useLive("client.list", {}, { pollMillis: 5000 });
  const { submit, busy, error } = useSubmit();
  const next = nextSteps.useValue();
  const having = (...states: Plan["state"][]) =>
    data?.items.filter(({ state }) => states.includes(state)) ?? [];
  const waiting = having("not_connected", "outdated");
  const troubled = having("edited", "unreadable");
  const review = () =>
    submit(async () => {
      const plans = await Promise.all(waiting.map(({ client }) => call("client.preview", { client })));
      showDialog(<Review plans={plans} />);
    });
  return (
    <>
      {having("connected").map(({ client, name }) => (
        <p key={client}>
          <span className="good">{name} is connected.</span> <span className="faint">{next[client]}</span>
        </p>
      ))}
      {waiting.length > 0 && (
        <div>
          <Button look="primary" icon={Plug} disabled={busy} onClick={review}>
            Connect {waiting.length > 3 ? `all ${waiting.length}` : names(waiting)}
          </Button>
        </div>
      )}
      {(error || unlisted) && <Problem message={error || messageOf(unlisted)} />}
      <p className="faint">
        {data?.items.every(({ state }) => state === "not_found") && "No agent was found on this computer. "}
        {troubled.length > 0 && `The settings of ${names(troubled)} need a look. `}
        Choose one by one in{" "}
        <Link className="link" href="/settings/?view=clients">
          Settings, under Clients
        </Link>
        .
      </p>
    </>
  );
}

const names = (plans: Plan[]) => listed(plans.map(({ name }) => name));

function Review({ plans }: { plans: Plan[] }) {
  const [left, setLeft] = useState(plans);
  const { submit, busy, error } = useSubmit();
  const refresh = useRefresh();
  async function connect({ client, name, digest }: Plan) {
    try {
      const { next = "" } = await call("client.connect", { client, digest });
      nextSteps.set({ ...nextSteps.get(), [client]: next });
      setLeft((rest) => rest.filter((plan) => plan.client !== client));
      await call("client.probe", { client });
    } catch (cause) {
      throw new Error(`${name}: ${capitalize(messageOf(cause))}`, { cause });
    }
  }
  const apply = () =>
    submit(async () => {
      stayOnWelcome();
      for (const plan of left) await connect(plan).finally(refresh);
      closeDialog();
    });
  return (
    <Dialog title={`Connect ${names(plans)}?`}>
      <Form onSubmit={apply} error={error}>
        <p className="faint">Each file is backed up, no secret goes into it, and Disconnect takes it back.</p>
        <div className="stack reviewed">
          {plans.map(({ client, name, diff }) => (
            <Section key={client} title={name}>
              <FileDiff diff={diff} />
            </Section>
          ))}
        </div>
        <footer className="inline">
          <Button data-autofocus onClick={closeDialog}>
            Cancel
          </Button>
          <Button type="submit" look="primary" disabled={busy}>
            Connect
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}
