import "./app.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { Unplug } from "lucide-react";
import { useEffect, useState } from "react";
import { Router } from "wouter";
import { call, messageOf } from "../api/client";
import { followLog, retryMillis } from "../api/live";
import { createQueryClient } from "../api/queries";
import { redeemSignInCode, signedOut, signInCode, tokenKey } from "../api/session";
import { rememberedWorkspace, workspaceId } from "../api/workspace";
import { createStore } from "../lib/store";
import { basePath } from "../lib/url";
import { sentence } from "../lib/words";
import { ConsentPage } from "../screens/access/ConsentPage";
import { Empty } from "../ui/states";
import { Shell } from "./Shell";
import { SignIn } from "./SignIn";

async function connect() {
  await redeemSignInCode();
  const [status, workspaces] = await Promise.all([
    call("hub.status", {}),
    call("workspace.list", { limit: 500 }),
  ]);
  const remembered = workspaces.items.find((workspace) => workspace.id === rememberedWorkspace());
  workspaceId.set((remembered ?? status.workspace).id);
  return status.seq;
}

type Start = { seq: number } | { failure: string };

const start = createStore<Start | undefined>(undefined);

/** Tries until the hub answers, which it may not yet when the window opens at login. */
async function keepConnecting() {
  try {
    start.set({ seq: await connect() });
  } catch (error) {
    start.set({ failure: messageOf(error) });
    if (!signedOut.get()) setTimeout(keepConnecting, retryMillis);
  }
}

// Started once per page load, since a sign-in code works only once.
void keepConnecting();

// A sign-in link can land in this tab without loading it again, or in another tab.
window.addEventListener("hashchange", () => signInCode() && location.reload());
window.addEventListener("storage", (event) => event.key === tokenKey && signedOut.get() && location.reload());

const isConsent = location.pathname === `${basePath}/authorize`;

export function App() {
  const started = start.useValue();
  const workspace = workspaceId.useValue();
  const refused = signedOut.useValue();

  if (refused) return isConsent ? <ConsentPage signedIn={false} /> : <SignIn />;
  if (!started) return null;
  if ("failure" in started) return <Unreachable reason={started.failure} />;
  if (isConsent) return <ConsentPage signedIn />;
  return <Workspace key={workspace} seq={started.seq} />;
}

/** Each workspace gets a cache of its own, so nothing shows in the wrong one. */
function Workspace({ seq }: { seq: number }) {
  const [client] = useState(createQueryClient);
  useEffect(() => {
    const following = new AbortController();
    void followLog(client, seq, following.signal);
    return () => following.abort();
  }, [client, seq]);

  return (
    <QueryClientProvider client={client}>
      <Router base={basePath}>
        <Shell />
      </Router>
    </QueryClientProvider>
  );
}

function Unreachable({ reason }: { reason: string }) {
  return (
    <main className="alone">
      <Empty icon={Unplug} title="orghub could not start the dashboard">
        <p>{sentence(reason)}</p>
        <p>This page keeps trying, and opens as soon as the hub answers.</p>
      </Empty>
    </main>
  );
}
