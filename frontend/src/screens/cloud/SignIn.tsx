import { Cloud, Copy } from "lucide-react";
import { useState } from "react";
import { call } from "../../api/client";
import { Section } from "../../entity/Section";
import { browse } from "../../lib/desktop";
import { safeHref } from "../../lib/links";
import { formatTimeOfDay } from "../../lib/time";
import { Button } from "../../ui/Button";
import { copyText } from "../../ui/clipboard";
import { ExternalLink } from "../../ui/ExternalLink";
import { Form } from "../../ui/Form";
import { Problem } from "../../ui/states";
import { type Connection, useCloudWrite } from "./connection";

export function SignIn({ connection }: { connection: Connection }) {
  return (
    <>
      <Pairing connection={connection} />
      <ManualKey connection={connection} />
    </>
  );
}

function openInBrowser(address = "") {
  const href = safeHref(address);
  if (href) browse(href);
}

/** A reconnection goes to the service that was in use, which the command line may have chosen. */
const serviceOf = ({ state, base_url }: Connection) => (state === "off" ? {} : { base_url });

function Pairing({ connection }: { connection: Connection }) {
  const { state, pairing } = connection;
  const { write, busy, error } = useCloudWrite();
  const connect = () =>
    write(async () => openInBrowser((await call("cloud.pair", serviceOf(connection))).pairing?.url));
  const { url = "", expires_at } = pairing ?? {};
  return (
    <Section title="Sign in with your browser">
      <div className="card stack">
        {pairing?.status === "waiting" ? (
          <div className="inline wrap">
            <div className="grow" role="status">
              <p className="strong">Waiting for you to approve this machine…</p>
              <p className="faint">
                If no browser opened, use <ExternalLink to={url}>this link</ExternalLink>.
                {expires_at && ` It works until ${formatTimeOfDay(new Date(expires_at))}.`}
              </p>
            </div>
            <Button icon={Copy} onClick={() => copyText(url)}>
              Copy link
            </Button>
            <Button disabled={busy} onClick={() => write(() => call("cloud.cancel", {}))}>
              Cancel
            </Button>
          </div>
        ) : (
          <div className="inline">
            <p className="grow">Approve this machine in OrgX, and its key arrives here by itself.</p>
            <Button look="primary" icon={Cloud} disabled={busy} onClick={connect}>
              {state === "off" ? "Connect OrgX" : "Reconnect"}
            </Button>
          </div>
        )}
        {error ? <Problem message={error} /> : <Failure pairing={pairing} />}
      </div>
    </Section>
  );
}

function Failure({ pairing }: Pick<Connection, "pairing">) {
  if (pairing?.status === "expired")
    return <Problem message="The link expired before it was approved. Connect again for a new one." />;
  return pairing?.status === "failed" && <Problem message={pairing.problem ?? "The sign-in failed."} />;
}

function ManualKey({ connection }: { connection: Connection }) {
  // Not a draft, which would put the key in the browser's storage.
  const [key, setKey] = useState("");
  const { write, busy, error } = useCloudWrite();
  const save = () =>
    write(async () => {
      await call("cloud.key", { ...serviceOf(connection), key: key.trim() });
      setKey("");
    });
  return (
    <Section title="Or paste a key">
      <Form error={error} onSubmit={save}>
        <div className="inline">
          <input
            required
            className="field grow"
            type="password"
            autoComplete="off"
            aria-label="OrgX key"
            placeholder="oxk_…"
            value={key}
            onChange={(event) => setKey(event.target.value)}
          />
          <Button type="submit" disabled={busy || !key.trim()}>
            {busy ? "Checking…" : "Use key"}
          </Button>
        </div>
        <p className="faint">
          Make one in <ExternalLink to={connection.keys_url}>OrgX's settings</ExternalLink>. It is checked
          before it is kept, and never shown again.
        </p>
      </Form>
    </Section>
  );
}
