import type { QueryClient } from "@tanstack/react-query";
import { createStore } from "../lib/store";
import { call, messageOf } from "./client";
import { liveKey } from "./queries";
import type { Change } from "./types.gen";
import { patchWork, reloadWork } from "./work";

/** Set while the hub cannot be followed: the page shows what was true at `since`. */
export const outage = createStore<{ since: Date; reason: string } | undefined>(undefined);

const pollMillis = 25_000;
export const retryMillis = 1500;
const burstMillis = 40;

const sleep = (millis: number) => new Promise((resolve) => setTimeout(resolve, millis));

/** Keeps every query current by following the hub's log from `seq`, until the signal aborts. */
export async function followLog(client: QueryClient, seq: number, signal: AbortSignal) {
  let heardAt = Date.now();
  while (!signal.aborted) {
    try {
      seq = outage.get() ? await startOver(client, signal) : await applyNext(client, seq, signal);
      heardAt = Date.now();
      outage.set(undefined);
    } catch (error) {
      if (signal.aborted) return;
      // A poll that breaks in time was open until now; one that outlived a sleeping laptop was not.
      const since = new Date(Math.min(Date.now(), heardAt + pollMillis));
      outage.set(outage.get() ?? { since, reason: messageOf(error) });
      await sleep(retryMillis);
    }
  }
}

async function applyNext(client: QueryClient, after: number, signal: AbortSignal) {
  const deadline = AbortSignal.any([signal, AbortSignal.timeout(pollMillis + 5000)]);
  const { seq, changes, more } = await call("change.wait", { after, timeout_ms: pollMillis }, deadline);
  if (more) return startOver(client, signal);
  if (changes.length > 0) await refresh(client, changes);
  return seq;
}

/** Reads everything again, which beats replaying an outage or a large import. */
async function startOver(client: QueryClient, signal: AbortSignal) {
  const { seq } = await call("hub.status", {}, signal);
  await refresh(client);
  return seq;
}

/** The next poll waits for this, so whatever happens meanwhile arrives as one batch. */
async function refresh(client: QueryClient, changes?: Change[]) {
  // A first read still in flight may predate the changes, and invalidating alone would keep it.
  await client.cancelQueries({ queryKey: liveKey });
  await Promise.all([
    // First, so that its few reads do not queue behind the many that follow.
    changes ? patchWork(client, changes) : reloadWork(client),
    client.invalidateQueries({ queryKey: liveKey }),
    sleep(burstMillis),
  ]);
}
