import { authorization, signedOut } from "./session";
import type { Operations } from "./types.gen";
import { workspaceId } from "./workspace";

export type Operation = keyof Operations;
export type Input<Name extends Operation> = Operations[Name]["input"];
export type Output<Name extends Operation> = Operations[Name]["output"];

/** A refusal by the hub, or with status 0 a failure to reach it. The message is written for people. */
export class HubError extends Error {
  readonly status: number;

  constructor(status: number, message: string, options?: ErrorOptions) {
    super(message, options);
    this.status = status;
  }
}

export const hasStatus = (error: unknown, status: number) =>
  error instanceof HubError && error.status === status;

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** Operations that belong to no workspace and refuse to be given one. */
const hubWide: Operation[] = [
  "workspace.list",
  "workspace.waiting",
  "import.progress",
  "token.list",
  "token.revoke",
  "token.requests",
  "token.deny",
  "client.list",
  "client.preview",
  "client.connect",
  "client.disconnect",
  "client.probe",
  "team.tiers",
  "key.set",
  "key.delete",
  "desktop.get",
  "desktop.configure",
  "telemetry.get",
  "telemetry.set",
  "cloud.status",
  "cloud.pair",
  "cloud.cancel",
  "cloud.key",
  "cloud.disconnect",
  "cloud.sync",
  "cloud.probe",
  "outbox.list",
  "outbox.retry",
  "outbox.discard",
];

export async function call<Name extends Operation>(
  operation: Name,
  input: Input<Name>,
  signal?: AbortSignal,
): Promise<Output<Name>> {
  const workspace_id = hubWide.includes(operation) ? undefined : workspaceId.get() || undefined;
  const response = await fetch(`/orgx/api/v1/${operation}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...authorization() },
    body: JSON.stringify({ workspace_id, ...input }),
    signal,
  }).catch((cause: unknown) => {
    throw new HubError(0, "The hub cannot be reached. Check that orghub is running.", { cause });
  });
  if (response.ok) return response.json();
  if (response.status === 401) signedOut.set(true);
  throw new HubError(response.status, await refusal(response));
}

async function refusal(response: Response): Promise<string> {
  const isJSON = response.headers.get("Content-Type")?.includes("json");
  const message = isJSON ? (await response.json()).error?.message : undefined;
  return message ?? `The hub answered with status ${response.status}. Check that orghub is running.`;
}
