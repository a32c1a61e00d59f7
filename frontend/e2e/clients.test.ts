import assert from "node:assert/strict";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { audit } from "./audit.ts";
import { button, gone, openDashboard, see } from "./browser.ts";
import { startHub } from "./hub.ts";

test("a client is connected after a look at the diff and disconnected to the byte, and memory is imported", async (t) => {
  const home = await mkdtemp(join(tmpdir(), "orghub-home-"));
  t.after(() => rm(home, { recursive: true }));
  const config = join(home, ".cursor/mcp.json");
  const original = '{\n  // mine\n  "mcpServers": {\n    "other": { "command": "x" }\n  }\n}\n';
  await mkdir(join(home, ".cursor"));
  await writeFile(config, "{}");
  await writeFile(join(home, ".claude.json"), "{\n  oops\n}");
  const elsewhere = [
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "OPENCLAW_HOME",
    "OPENCLAW_STATE_DIR",
    "OPENCLAW_CONFIG_PATH",
    "GEMINI_CLI_HOME",
    "XDG_CONFIG_HOME",
    "ORGX_DISABLE_MCP_CLIENT_AUTOCONFIG",
  ];
  const hub = await startHub(t, {
    HOME: home,
    ...Object.fromEntries(elsewhere.map((name) => [name, undefined])),
  });
  const page = await openDashboard(t, hub);
  const dialog = page.getByRole("dialog");
  const confirm = (name: string) => dialog.getByRole("button", { name, exact: true }).click();

  await page.getByRole("link", { name: "Settings, under Clients" }).click();
  await see(page.getByText("line 2, column 3"));
  await button(page, "Connect Cursor").click();
  await see(dialog.getByText('"orghub": {'));
  await audit(page, "clients-diff");
  await writeFile(config, original);
  await confirm("Connect");
  await see(dialog.getByText("changed after that diff"));
  await confirm("Cancel");
  assert.equal(await readFile(config, "utf8"), original);

  await button(page, "Connect Cursor").click();
  await confirm("Connect");
  await see(page.getByText("The server answers."));
  assert.match(await readFile(config, "utf8"), /\/\/ mine.*"orghub".*"other"/s);
  await audit(page, "clients");

  await button(page, "Disconnect Cursor").click();
  await confirm("Disconnect");
  await see(button(page, "Connect Cursor"));
  assert.equal(await readFile(config, "utf8"), original);

  await mkdir(join(home, ".claude"));
  await writeFile(join(home, ".claude/CLAUDE.md"), "# Style\nShort commits.\n");
  await writeFile(join(home, "pricing.md"), "# Pricing\nA flat fee.\n");
  await page.goto(`${hub.url}/orgx/live/`);
  await page.getByRole("button", { name: /^Connect .*(Cursor|all)/ }).click();
  await confirm("Connect");
  await gone(dialog);
  await see(page.getByText("Cursor is connected."));

  await button(page, "Import memory").click();
  await dialog.getByLabel("Another file or folder").fill("~/prices.md");
  await confirm("Import");
  await see(dialog.getByText("cannot be read"));
  await audit(page, "import");
  await dialog.getByLabel("Another file or folder").fill("~/pricing.md");
  await confirm("Import");
  await see(dialog.getByText("Read 2 files: 2 new."));
  await confirm("Done");

  await (await hub.agent("cursor")).call("memory.remember", { body: "We release on Thursdays" });
  await see(page.getByText("cursor noted: We release on Thursdays"));
});
