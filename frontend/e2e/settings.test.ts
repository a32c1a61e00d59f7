import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { audit } from "./audit.ts";
import { button, eventually, openDashboard, row, see } from "./browser.ts";
import { startHub } from "./hub.ts";
import { scriptRuntime } from "./runtime.ts";

test("budgets, runtimes and limits are saved, and waiting work says which one holds it", async (t) => {
  const hub = await startHub(t);
  const path = await scriptRuntime(hub);
  const settings = async () => (await hub.call("dispatch.status", {})).settings;
  const page = await openDashboard(t, hub, "settings/");

  await page.getByLabel("Cost of a run").fill("1.5");
  await button(page, "Save").click();
  await eventually(async () => (await settings()).budgets.run_usd, 1.5);

  await button(page, "Runtimes").click();
  const claude = page.getByRole("listitem", { name: "Claude Code" });
  await see(claude.getByText(`Found at ${path}`));
  await claude.getByLabel("Path").fill("claude");
  await button(page, "Save").click();
  await see(page.getByRole("alert").filter({ hasText: "absolute" }));
  await claude.getByLabel("Path").fill(`${path}-missing`);
  await button(claude, "Choose it later").click();
  await button(page, "Save").click();
  await see(claude.getByText("claude-missing"));
  assert.deepEqual((await settings()).prefer, ["codex", "claude"]);

  await button(page, "Automation").click();
  await page.getByLabel("Longest run").fill("10");
  await page.keyboard.press("Enter");
  await eventually(async () => (await settings()).deadline_seconds, 600);
  await page.getByLabel("Automation level").selectOption("auto");
  await see(page.getByText("Autopilot runs until"));

  await hub.call("entity.create", { type: "task", title: "Ship it" });
  await page.goto(`${hub.url}/orgx/live/runs/`);
  await see(row(page, /Ship it.*claude-missing/));
});

test("a repository is added and chosen for a task", async (t) => {
  const hub = await startHub(t);
  const folder = join(hub.data, "shop");
  execFileSync("git", ["init", "-q", folder]);
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  execFileSync("git", ["-C", folder, ...author, "commit", "-q", "--allow-empty", "-m", "Start"]);
  const page = await openDashboard(t, hub, "settings/?view=repositories");

  await page.getByLabel("Path of a git repository").fill(join(folder, "missing"));
  await page.keyboard.press("Enter");
  await see(page.getByRole("alert"));
  await page.getByLabel("Path of a git repository").fill(folder);
  await page.keyboard.press("Enter");
  await see(page.getByRole("list", { name: "Repositories" }).getByText("shop", { exact: true }));
  await button(page, "Tidy").click();
  await see(page.getByText("There was nothing to tidy."));
  await audit(page, "repositories");

  const { id } = await hub.call("entity.create", { type: "task", title: "Add a basket" });
  await page.goto(`${hub.url}/orgx/live/e/${id}`);
  await page.getByLabel("Repository").selectOption({ label: "shop" });
  await eventually(async () => Boolean((await hub.call("entity.get", { id })).repository_id), true);
});

test("a key is saved without being shown or kept by the page, and deleted", async (t) => {
  const hub = await startHub(t);
  const { items, keychain: whyNoKeychain } = await hub.call("key.list", {});
  if (!whyNoKeychain) return t.skip("it would write to this computer's keychain");
  const page = await openDashboard(t, hub, "settings/?view=keys");
  const key = page.getByRole("listitem", { name: "Anthropic" });
  const field = key.getByLabel("New Anthropic key");

  await field.fill("sk-made-up-for-this-test");
  await page.keyboard.press("Enter");
  await see(key.getByText("Held until the hub stops"));
  assert.equal(await field.inputValue(), "");
  assert.doesNotMatch(
    await page.evaluate(() => JSON.stringify([localStorage, sessionStorage])),
    /sk-made-up/,
  );
  await button(key, "Delete the Anthropic key").click();
  await eventually(async () => (await hub.call("key.list", {})).items[0]?.source, items[0]?.source);
});

test("start at login is switched on and off, and Org Studio's data is imported", async (t) => {
  const home = await mkdtemp(join(tmpdir(), "orghub-home-"));
  const hub = await startHub(t, { HOME: home, XDG_CONFIG_HOME: join(home, "config") });
  t.after(() => rm(home, { recursive: true }));
  const page = await openDashboard(t, hub, "settings/?view=desktop");
  const { login_file } = await hub.call("desktop.get", {});
  assert.ok(login_file.startsWith(home), login_file);

  for (const checked of [true, false]) {
    await page.getByLabel("Start at login").click();
    await see(page.getByRole("checkbox", { name: "Start at login", checked }));
    assert.equal(existsSync(login_file), checked);
  }

  const dialog = page.getByRole("dialog");
  const store = join(import.meta.dirname, "../../core/dialect/orgstudio/testdata/store.json");
  await button(page, "Import and export").click();
  for (const outcome of [/^Added .*\d+ tasks/, /^Nothing was new. Left \d+ records/]) {
    await button(page, "Import memory").click();
    await dialog.getByLabel("Format").selectOption("Org Studio");
    await dialog.getByLabel("File or folder").fill(store);
    await button(dialog, "Import").click();
    await see(dialog.getByText(outcome));
    await button(dialog, "Done").click();
  }
});
