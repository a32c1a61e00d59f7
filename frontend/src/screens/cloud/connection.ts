import { Cloud, CloudAlert, CloudOff, type LucideIcon } from "lucide-react";
import type { Output } from "../../api/client";
import { slowerIfIdle } from "../../api/idle";
import { useLive, useRefresh } from "../../api/queries";
import { useSubmit } from "../../api/useSubmit";

export type Connection = Output<"cloud.status">;

export const connectionPath = "/settings/?view=orgx";

/** How the connection stands. That is not in the log, so it is polled, and faster while it is about to change. */
export const useConnection = () =>
  useLive(
    "cloud.status",
    {},
    {
      pollMillis: ({ pairing, syncing }) =>
        pairing?.status === "waiting" || syncing ? 500 : slowerIfIdle(2000),
    },
  );

/** `useSubmit` for a write that the log does not announce. It shows what followed even from a failure. */
export function useCloudWrite() {
  const { submit, ...state } = useSubmit();
  const refresh = useRefresh();
  return { ...state, write: (change: () => Promise<unknown>) => submit(() => change().finally(refresh)) };
}

export const states: Record<Connection["state"], { label: string; icon: LucideIcon; tone: string }> = {
  off: { label: "Not connected", icon: CloudOff, tone: "faint" },
  unlinked: { label: "Not linked", icon: CloudOff, tone: "faint" },
  connected: { label: "Connected", icon: Cloud, tone: "good" },
  offline: { label: "Offline", icon: CloudOff, tone: "warn" },
  needs_key: { label: "Signed out", icon: CloudAlert, tone: "bad" },
  other_account: { label: "Another account", icon: CloudAlert, tone: "bad" },
};

/** Whether nothing syncs until the owner signs in again. */
export const needsSignIn = ({ state }: Connection) => state === "needs_key" || state === "other_account";

export const isLinked = ({ state }: Connection) => state === "connected" || state === "offline";
