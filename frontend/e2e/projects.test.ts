import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { test } from "node:test";
import { audit } from "./audit.ts";
import { button, details, eventually, gone, openDashboard, see } from "./browser.ts";
import { startHub } from "./hub.ts";
import { scriptRuntime } from "./runtime.ts";

test("a founder takes a project from Launch to a shipped version", async (t) => {
  const hub = await startHub(t, { VISION_TOPIC_BOT_TOKEN: "", VISION_TOPIC_GROUP_ID: "" });
  await hub.call("team.save", { name: "wren" });
  // A person as dev owner needs no runtime.
  await hub.call("team.save", { name: "ada", human: true });

  const page = await openDashboard(t, hub, "projects/");
  const { keyboard } = page;
  const [dialog, pane] = [page.getByRole("dialog"), details(page)];
  const column = (name: string) => page.getByRole("region", { name, exact: true });
  const card = (title: string) => page.getByRole("article").filter({ hasText: title });
  const titles = async (name: string) =>
    (await column(name).locator(".task-card-title").allTextContents()).join();
  const enter = async (text: string) => {
    await keyboard.insertText(text);
    await keyboard.press("Enter");
  };
  const id = () => new URL(page.url()).searchParams.get("project") ?? "";

  await t.test("a proposal is launched and approved", async () => {
    await button(page, "Create a project").click();
    await dialog.getByLabel("Dev owner").selectOption("ada");
    await dialog.getByLabel("Name").focus();
    await enter("Tides");
    await page.getByLabel("Add an outcome").focus();
    await enter("Sailors trust it");
    await button(page, "Launch").click();
    await see(page.getByText("ada has been asked"));

    const { outcomes } = await hub.call("project.get", { id: id() });
    const tasks = [{ title: "Charts", outcome_ids: outcomes.map(({ id }) => id) }, { title: "Alerts" }];
    await hub.call("project.propose", { id: id(), plan: { version: "0.1", tasks } });
    await see(page.getByRole("list", { name: "Proposed tickets" }));
    await audit(page, "project");
    await button(page, "Approve").click();
    await see(page.getByRole("img", { name: "0 of 1 linked tickets done" }));
  });

  await t.test("the horizon moves by key and by pointer, and stores nothing until confirmed", async () => {
    await button(page, "Roadmap").click();
    await button(page, "Add a version").click();
    await dialog.getByLabel("Version", { exact: true }).fill("0.2");
    await button(dialog, "Add item").click();
    await keyboard.insertText("Offline");
    await dialog.getByLabel("Success criteria").fill("Half come back");
    await dialog.getByLabel("Measured").fill("31");
    await dialog.getByLabel("Target").fill("50");
    await keyboard.press("Enter");
    const next = page.getByRole("article", { name: "v0.2" });
    await see(next.getByText("Metric not met: 31, target ≥ 50"));

    const line = page.getByRole("slider");
    await line.dragTo(next.locator("footer"));
    await see(page.getByText(/v0\.2.*v0\.1/));
    await audit(page, "roadmap");
    await keyboard.press("Escape");
    await see(line.getByText("Approved through v0.1"));
    await keyboard.press("ArrowDown");
    await button(page, "Approve through v0.2").click({ trial: true });
    await keyboard.press("Enter");
    await see(line.getByText("Approved through v0.2"));
  });

  await t.test("cards are ordered and moved, and a refused one goes back", async () => {
    await button(page, "Board").click();
    await eventually(() => titles("To do"), "Charts,Alerts,Offline");
    await see(card("Offline").getByText("Version is held"));
    await hub.call("entity.update", { id: "#4", depends_on: ["#2"] });
    await see(card("Offline").getByText("Waits for #2"));
    await card("Offline").dragTo(column("In progress"));
    await see(page.getByText(/#4 was not moved: .*Charts/));
    await eventually(() => titles("Blocked"), "Offline");

    await page.getByLabel("Version").selectOption({ label: "v0.1" });
    await gone(card("Offline"));
    await card("Alerts").dragTo(card("Charts"), { targetPosition: { x: 20, y: 5 } });
    await eventually(() => titles("To do"), "Alerts,Charts");
    await keyboard.press("Shift+J");
    await keyboard.press("Shift+L");
    await see(page.getByRole("status").getByText("moved to In progress"));
    await keyboard.press("a");
    await enter("Docs");
    await eventually(() => titles("To do"), "Charts,Docs");
    await page.reload();
    await eventually(() => titles("In progress"), "Alerts");
  });

  await t.test("a ticket takes a test plan, a mention, a handoff and Resume", async () => {
    await card("Docs").click();
    await button(pane, "Add test plan").click();
    await keyboard.insertText("Read it aloud");
    await keyboard.press("Control+Enter");
    await see(button(pane, "Edit the test plan"));
    await pane.getByRole("textbox", { name: "Comment" }).fill("Ask @W");
    await see(pane.getByRole("option", { name: "wren" }));
    await audit(page, "board");
    await keyboard.press("Enter");
    await button(pane, "Post comment").click();
    await see(pane.getByText("Woke wren"));
    await see(pane.getByText("Ask @wren"));

    await card("Charts").click();
    await see(pane.getByRole("heading", { name: "Charts" }));
    await pane.getByRole("textbox", { name: "Comment" }).fill("Use the new tables");
    await button(pane, "Hand off to ada").click();
    await see(pane.getByRole("article").getByText("Handoff"));

    await hub.call("entity.create", {
      type: "blocker",
      kind: "loop-pause",
      parent_id: "#2",
      title: "Six runs",
    });
    await button(pane, "Resume").click();
    await gone(button(pane, "Resume"));
  });

  await t.test("an edit of the vision by hand is kept beside a draft", async () => {
    await button(page, "Vision").click();
    await button(page, "Write a first draft").click();
    await button(page, "Edit").click();
    const { path, content } = await hub.call("vision.get", { id: id() });
    await page.getByLabel("VISION.md").fill(`${content}\nMine <script>x</script>\n`);
    await writeFile(path, content.replace("# Tides", "# Tides by hand"));
    await keyboard.press("Control+Enter");
    await button(page, "Bring it into my draft").click();
    await button(page, "Save").click();
    await see(page.getByRole("article", { name: "Vision" }).getByText("Mine <script>x</script>"));
    assert.match(await readFile(path, "utf8"), /^# Tides by hand\n.*Mine/s);
  });

  await t.test("the version ships with its tickets", async () => {
    for (const id of ["#2", "#3", "#5"]) await hub.call("task.move", { id, status: "done" });
    await button(page, "Roadmap").click();
    await see(page.getByRole("article", { name: "v0.1" }).getByText("Shipped"));
  });

  await t.test("versions are reordered, started, archived, brought back and shipped by hand", async () => {
    const version = (name: string) => page.getByRole("article", { name });
    for (const version of ["0.3", "0.4"]) await hub.call("version.save", { id: id(), version });
    await button(page, "Move v0.3 down").press("Enter");
    await see(page.locator("article:last-child a:focus", { hasText: "v0.3" }));
    assert.ok(await button(page, "Move v0.4 up").isDisabled(), "it would cross the horizon");

    await button(version("v0.2"), "Start now").click();
    await see(version("v0.2").getByText("Current"));

    await button(page, "Edit v0.4").click();
    await button(dialog, "Archive").click();
    await gone(version("v0.4"));
    await page.getByRole("button", { name: "Undo" }).click();
    await see(version("v0.4"));

    // A blocker keeps a version from shipping by itself.
    const { versions } = await hub.call("version.save", { id: id(), version: "0.4", stage: "current" });
    const parent_id = versions[0]?.id;
    await hub.call("entity.create", { type: "blocker", title: "Legal", parent_id });
    await hub.call("entity.create", { type: "task", title: "Buoys", status: "done", parent_id });
    await button(version("v0.4"), "Ship it").click();
    await see(version("v0.4").getByText("Shipped"));
  });

  await t.test("a loop's section is overridden, previewed and reset, and the loop is run", async () => {
    await page.getByRole("link", { name: "Team" }).click();
    await button(page, "Loops").click();
    await page.getByLabel("Preamble").fill("Mind the tide.");
    await button(page, "Save").click();
    await see(page.getByText("Loop settings saved"));
    await page.getByRole("link", { name: "wren" }).click();
    await pane.getByLabel("On: takes").check();
    await pane.getByText("Rules", { exact: true }).click();
    await pane.getByRole("textbox", { name: "Text, in which" }).fill(`Be brief, \${agentName}.`);
    await pane.getByText("Preview the whole prompt").click();
    await see(pane.getByRole("region", { name: "Prompt", exact: true }).getByText("Be brief, wren."));
    await button(pane, "Save").click();
    await see(page.getByRole("list", { name: "Loops" }).getByText("On", { exact: true }));
    await audit(page, "loop");
    await button(pane, "Reset").click();
    await gone(pane.getByText("Be brief, wren."));

    await scriptRuntime(hub);
    await hub.call("entity.create", { type: "task", title: "Moor the boat", assignee: "wren" });
    await button(pane, "Run now").click();
    await see(page.getByText("Its next ticket is queued"));
  });

  await t.test("Telegram refuses a bad group, and the page keeps no token", async () => {
    await page.goto(`${hub.url}/orgx/live/settings/?view=integrations`);
    await page.getByLabel("Group", { exact: true }).fill("my chat");
    await keyboard.press("Enter");
    await see(page.getByRole("alert").getByText("must be a supergroup's id"));

    // With no group the token is sent nowhere, and with no keychain it is not left on this computer.
    if (!(await hub.call("key.list", {})).keychain) return;
    await page.getByLabel("New Telegram bot token").focus();
    await enter("123456:made-up-for-this-test");
    await see(page.getByText("Held until the hub stops"));
    assert.doesNotMatch(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage])), /made-up/);
  });
});
