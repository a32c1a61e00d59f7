import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";
import { promisify } from "node:util";

/** Builds a Go fake and runs it until the test ends. It announces itself in a line of JSON. */
export async function serveFake(t: TestContext, goPackage: string, args: string[] = []) {
  const folder = await mkdtemp(join(tmpdir(), "orghub-fake-"));
  const program = join(folder, "fake");
  await promisify(execFile)("go", ["build", "-o", program, goPackage], {
    cwd: join(import.meta.dirname, "../.."),
  });
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  t.after(async () => {
    child.kill();
    await exited;
    await rm(folder, { recursive: true });
  });
  const [line] = await once(createInterface(child.stdout), "line", { signal: AbortSignal.timeout(20_000) });
  const noKeychain = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(folder, "no-bus")}` };
  return { announced: JSON.parse(line), noKeychain };
}
