import assert from "node:assert/strict";
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { audit } from "./audit.ts";
import { button, details, gone, openDashboard, row, see } from "./browser.ts";
import { startHub } from "./hub.ts";

test("a founder sets up, runs and audits a team", async (t) => {
  const home = await mkdtemp(join(tmpdir(), "orghub-home-"));
  const hub = await startHub(t, {
    HOME: home,
    OPENCLAW_HOME: "",
    OPENCLAW_STATE_DIR: "",
    OPENCLAW_CONFIG_PATH: "",
  });
  t.after(() => rm(home, { recursive: true }));
  const folder = (id: string) => join(home, ".openclaw", `workspace-${id}`);
  const soul = join(folder("scout"), "SOUL.md");
  const list = [
    { id: "main", model: "anthropic/claude-sonnet-4", subagents: { allowAgents: ["scout"] } },
    { id: "scout", model: "anthropic/claude-haiku-4" },
  ].map((agent) => ({ ...agent, workspace: folder(agent.id) }));
  for (const { workspace } of list) await mkdir(workspace, { recursive: true });
  await writeFile(join(home, ".openclaw/openclaw.json"), JSON.stringify({ agents: { list } }, null, 2));
  await writeFile(soul, "I am curious.\n");

  const page = await openDashboard(t, hub);
  const { keyboard } = page;
  const [dialog, pane] = [page.getByRole("dialog"), details(page)];
  const card = (name: string) =>
    page.getByRole("region", { name: "Reporting tree" }).getByRole("link", { name });

  await t.test("the wizard takes in the agents it finds, and writes no file", async () => {
    await button(page, "Set up a mission and a team").click();
    await page.getByLabel("Mission").fill("Make invoices painless");
    await button(page, "Add a value").click();
    await keyboard.type("Candour");
    await keyboard.press("Enter");
    await button(page, "Add 2 agents").click();
    await gone(button(page, "Add 2 agents"));
    await audit(page, "wizard");
    await button(page, "Continue").click();
    await button(page, "Finish without one").click();
    await see(page.getByText("Welcome to orghub"));
    assert.deepEqual(await readdir(folder("scout")), ["SOUL.md"]);
    assert.equal(await readFile(soul, "utf8"), "I am curious.\n");

    await page.goBack();
    await page.getByLabel("Project", { exact: true }).fill("Launch the beta");
    await keyboard.press("Enter");
    await see(page.getByRole("heading", { name: "Launch the beta" }));
  });

  await t.test("the chart shows health and a model that outranks, and takes feedback", async () => {
    const scout = await hub.agent("scout");
    await scout.call("team.heartbeat", { health: "degraded", reason: "Rate limited" });
    const task = await hub.call("entity.create", { type: "task", title: "Map rivals", assignee: "scout" });
    await scout.call("team.escalate", { task_id: task.id, reason: "No access" });
    await keyboard.type("gi");
    await see(row(page, "With main"));

    await keyboard.type("gt");
    await see(card("scout").getByText("Degraded"));
    await keyboard.type("jl");
    await keyboard.press("Enter");
    await see(pane.getByText("No runs"));
    await pane.getByLabel("Model", { exact: true }).fill("claude-opus-4");
    await keyboard.press("Enter");
    await see(pane.getByText("nobody under main may be stronger"));
    await audit(page, "team");

    await keyboard.press("Escape");
    await keyboard.press("2");
    await see(pane.getByRole("link", { name: "Map rivals" }));
    const main = await hub.agent("main");
    await main.call("team.feedback", { agent: "scout", type: "flag", note: "Guessed a price" });
    await keyboard.press("f");
    await button(pane, "Confirm").click();
    await pane.getByLabel("What they did").fill("Said what it did not know");
    await pane.getByLabel("Candour").check();
    await button(pane, "Give kudos").click();
    await see(pane.getByRole("region", { name: "What it adds up to" }).getByText("Candour"));
    await button(pane, "ORG.md").click();
    await see(pane.getByText("Make invoices painless"));
    await see(pane.getByText("Guessed a price"));
  });

  await t.test("an agent is added and offboarded after a look at what will happen", async () => {
    await keyboard.press("u");
    await dialog.getByLabel("Name").fill("clerk");
    await keyboard.press("Enter");
    await button(dialog, "Add and write the files").click();
    await card("clerk").click();
    await see(pane.getByRole("heading", { name: "clerk", exact: true }));
    await keyboard.press("x");
    await see(dialog.getByRole("list", { name: "Steps" }));
    await button(dialog, "Offboard").click();
    await gone(card("clerk"));
    await gone(dialog);
  });

  await t.test("the audit and the suite are reviewed, then applied", async () => {
    await writeFile(soul, "I am curious.\n");
    await button(page, "Files").click();
    await see(page.getByText(/\d+ files would change/));
    await page.getByText("workspace-scout/SOUL.md").click();
    await see(page.locator(".file-diff"));
    await audit(page, "team-files");
    assert.equal(await readFile(soul, "utf8"), "I am curious.\n");
    await button(page, "Apply the audit").click();
    await see(page.getByText("no file would change"));
    assert.match(await readFile(soul, "utf8"), /I am curious\.\n/);
    assert.match(await readFile(soul, "utf8"), /orghub/);

    await button(page, "Undo the audit…").click();
    await button(dialog, "Take the sections out").click();
    await gone(dialog);
    assert.equal(await readFile(soul, "utf8"), "I am curious.\n");

    await button(page, "Suite").click();
    await button(page, "Apply the plan").click();
    await see(page.getByText("Suite applied"));
    assert.equal((await hub.call("team.list", {})).members.length, 9);
  });
});
