import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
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
  await audit(page, "budgets");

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
  await audit(page, "runtimes");

  await button(page, "Automation").click();
  await page.getByLabel("Longest run").fill("10");
  await page.keyboard.press("Enter");
  await eventually(async () => (await settings()).deadline_seconds, 600);
  await page.getByLabel("Automation level").selectOption("auto");
  await see(page.getByText("Autopilot runs until"));
  await audit(page, "automation");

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
  await audit(page, "keys");
  await button(key, "Delete the Anthropic key").click();
  await eventually(async () => (await hub.call("key.list", {})).items[0]?.source, items[0]?.source);
});
