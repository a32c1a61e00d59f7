import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Hub } from "./hub.ts";

/** Makes the scripted Claude Code the hub's only runtime. */
export async function scriptRuntime(hub: Hub) {
  const path = join(hub.data, "claude");
  const script = join(import.meta.dirname, "scripted-claude.ts");
  await writeFile(path, `#!/bin/sh\nexec "${process.execPath}" "${script}"\n`, { mode: 0o755 });

  const { settings } = await hub.call("dispatch.status", {});
  settings.runtimes.claude = { path, slots: 3 };
  // A busy computer must not hold runs back.
  await hub.call("dispatch.configure", {
    settings: { ...settings, max_attempts: 1, max_load: 0, min_free_mib: 0 },
  });
  return path;
}
