import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import type { Operations } from "../src/api/types.gen.ts";

const binary = process.env.ORGHUB_BIN ?? join(import.meta.dirname, "../../build/bin/orghub");

// Compiling the built-in policy module would cost each hub two seconds.
const policyCache = join(import.meta.dirname, "../node_modules/.cache/policies");

export type Hub = Awaited<ReturnType<typeof startHub>>;

/** Runs the real hub on an empty data folder until the test ends. */
export async function startHub(t: TestContext, env: NodeJS.ProcessEnv = {}) {
  const data = await mkdtemp(join(tmpdir(), "orghub-e2e-"));
  await mkdir(policyCache, { recursive: true });
  await symlink(policyCache, join(data, "cache"));
  let running = await serve(data, "127.0.0.1:0", env);
  const { url } = running;
  t.after(async () => {
    await running.stop();
    await rm(data, { recursive: true });
  });

  const owner = () => apiClient(url, running.token);

  // No test may start a real agent, and spend money, on a computer that has one.
  const { settings } = await owner()("dispatch.status", {});
  for (const setup of Object.values(settings.runtimes)) setup.off = true;
  await owner()("dispatch.configure", { settings });

  return {
    url,
    data,
    call: ((operation, input) => owner()(operation, input)) as ReturnType<typeof apiClient>,
    stop: () => running.stop(),

    async restart() {
      await running.stop();
      running = await serve(data, new URL(url).host, env);
    },

    signInLink: async () => (await owner()("session.link", {})).url,

    async agent(name: string) {
      const { token } = await owner()("token.create", { name });
      return { call: apiClient(url, token), rpc: rpcClient(url, token), tool: mcpClient(url, token) };
    },
  };
}

async function serve(data: string, address: string, env: NodeJS.ProcessEnv) {
  const child = spawn(binary, ["serve", "--data", data, "--listen", address], {
    // A test must leave alone any gateway and any account that this computer has.
    env: {
      ...process.env,
      ORGX_DISABLE_GATEWAY_WATCHDOG: "1",
      ORGX_API_KEY: undefined,
      VISION_TOPIC_BOT_TOKEN: undefined,
      LINEAR_API_KEY: undefined,
      GITHUB_TOKEN: undefined,
      ...env,
    },
    stdio: ["ignore", "ignore", "pipe"],
  });
  let log = "";
  child.stderr.on("data", (chunk) => {
    log += chunk;
  });
  await once(child, "spawn");
  const exited = once(child, "exit");
  const stop = async () => {
    child.kill();
    await exited;
  };

  const announcement = join(data, "hub.json");
  for (let waited = 0; waited < 20_000 && child.exitCode === null; waited += 20) {
    const found = existsSync(announcement) && JSON.parse(await readFile(announcement, "utf8"));
    if (found && found.pid === child.pid)
      return { url: found.url as string, token: found.token as string, stop };
    await sleep(20);
  }
  await stop();
  throw new Error(`the hub did not start:\n${log}`);
}

async function post(url: string, token: string, body: unknown) {
  const response = await fetch(url, {
    method: "POST",
    headers: {
      Authorization: `Bearer ${token}`,
      "Content-Type": "application/json",
      Accept: "application/json, text/event-stream",
    },
    body: JSON.stringify(body),
  });
  const text = await response.text();
  assert.ok(response.ok, `${url} answered ${response.status}: ${text}`);
  return JSON.parse(text);
}

function apiClient(url: string, token: string) {
  return <Name extends keyof Operations>(
    operation: Name,
    input: Operations[Name]["input"],
  ): Promise<Operations[Name]["output"]> => post(`${url}/orgx/api/v1/${operation}`, token, input);
}

function rpcClient(url: string, token: string) {
  return async (method: string, params: object) => {
    const { result, error } = await post(`${url}/mcp`, token, { jsonrpc: "2.0", id: 1, method, params });
    assert.ifError(error);
    return result;
  };
}

function mcpClient(url: string, token: string) {
  return async (name: string, args: object) => {
    const result = await rpcClient(url, token)("tools/call", { name, arguments: args });
    return { text: JSON.stringify(result), data: result.structuredContent, failed: Boolean(result.isError) };
  };
}
