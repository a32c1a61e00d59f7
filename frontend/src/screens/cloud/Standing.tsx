import { RefreshCw, TriangleAlert } from "lucide-react";
import { call, messageOf } from "../../api/client";
import { useLive } from "../../api/queries";
import { Property } from "../../entity/Properties";
import { formatTimeOfDay } from "../../lib/time";
import { count, sentence } from "../../lib/words";
import { Age } from "../../ui/Age";
import { Button } from "../../ui/Button";
import { toast } from "../../ui/toast";
import { ask } from "./ask";
import { type Connection, isLinked, states, useCloudWrite } from "./connection";

const keySources: Record<Connection["key_source"], string> = {
  keychain: "In the keychain",
  environment: "From ORGX_API_KEY",
  memory: "Held until the hub stops",
  none: "None",
};

/** The account, the linked workspace, and whatever is wrong. */
export function Standing({ connection }: { connection: Connection }) {
  const { state, problem, remedy, retry_at, key_source, untaken = [] } = connection;
  const { label, icon: Icon, tone } = states[state];
  // The environment's key cannot be forgotten, so with nothing linked there is nothing to disconnect.
  const disconnectable = state !== "unlinked" || key_source !== "environment";
  return (
    <section className="card stack" aria-label="Connection">
      <div className="inline">
        <Icon className={tone} aria-hidden />
        <h2 className="grow">{label}</h2>
        {isLinked(connection) && <SyncButton />}
        {disconnectable && <Button onClick={askToDisconnect}>Disconnect</Button>}
      </div>
      {problem && (
        <p className="reason">
          {sentence(problem)} {sentence(remedy)}
        </p>
      )}
      {state === "offline" && retry_at && (
        <p className="faint">The next try is at {formatTimeOfDay(new Date(retry_at))}.</p>
      )}
      <Details connection={connection} />
      {key_source === "memory" && state !== "needs_key" && (
        <p className="inline">
          <TriangleAlert className="warn" aria-hidden />
          No keychain took the key, so you will have to sign in again after the hub restarts.
        </p>
      )}
      {untaken.length > 0 && (
        <details className="untaken">
          <summary>The last pull could not take everything from OrgX</summary>
          <ul>
            {[...new Set(untaken)].map((why) => (
              <li key={why}>{sentence(why)}</li>
            ))}
          </ul>
        </details>
      )}
    </section>
  );
}

function SyncButton() {
  const { write, busy } = useCloudWrite();
  // A failure is toasted, as one kept beside the button would outlast the outage.
  const sync = () =>
    write(() =>
      call("cloud.sync", {}).then(
        ({ pulled, sent, conflicts }) => {
          const choices = conflicts > 0 ? `. ${count(conflicts, "conflict")} to settle in the inbox` : "";
          toast(`Synced: ${pulled.toLocaleString()} pulled, ${sent.toLocaleString()} sent${choices}`);
        },
        (error: unknown) => toast(messageOf(error), { failed: true }),
      ),
    );
  return (
    <Button icon={RefreshCw} disabled={busy} onClick={sync}>
      {busy ? "Syncing…" : "Sync now"}
    </Button>
  );
}

function Details({ connection }: { connection: Connection }) {
  const { state, account, workspace_id, synced_at, machine, base_url, key_source, skill_pack } = connection;
  const workspaces = useLive("workspace.list", { limit: 500 }).data?.items;
  return (
    <dl className="properties connection">
      {account && <Property name="Account">{account}</Property>}
      <Property name="Service">{base_url}</Property>
      {state !== "unlinked" && workspace_id && (
        <>
          <Property name="Workspace">{workspaces?.find(({ id }) => id === workspace_id)?.title}</Property>
          <Property name="Last sync">{synced_at ? <Age at={synced_at} /> : "Not yet"}</Property>
        </>
      )}
      {machine && <Property name="Machine">{machine}</Property>}
      {state !== "needs_key" && <Property name="Key">{keySources[key_source]}</Property>}
      {skill_pack && <Property name="Skill pack">{skill_pack}</Property>}
    </dl>
  );
}

const askToDisconnect = () =>
  ask({
    title: "Disconnect OrgX?",
    text: "Syncing stops and the key is forgotten. Everything on this machine and in OrgX stays, and so does the outbox.",
    yes: "Disconnect",
    act: () => call("cloud.disconnect", {}),
  });
