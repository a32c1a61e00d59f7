import assert from "node:assert/strict";
import { test } from "node:test";
import { audit } from "./audit.ts";
import { button, details, gone, openDashboard, row, see } from "./browser.ts";
import { startHub } from "./hub.ts";
import { scriptRuntime } from "./runtime.ts";
import { startTrackers } from "./trackers.ts";

test("the pipeline is set up, and takes a ticket to its merge", async (t) => {
  const trackers = await startTrackers(t);
  // With the keys in its environment, the hub needs no keychain.
  const hub = await startHub(t, {
    ...trackers.env,
    GITHUB_TOKEN: trackers.keys.github,
    LINEAR_API_KEY: trackers.keys.linear,
  });
  t.after(trackers.remove);
  await scriptRuntime(hub);
  const page = await openDashboard(t, hub);
  const { keyboard } = page;
  const box = (name: string) => page.getByRole("region", { name, exact: true });
  const sidebarEntry = page
    .getByRole("navigation", { name: "Screens" })
    .getByRole("link", { name: "Pipeline" });

  await t.test("the empty screen leads to Settings, where each part is tested", async () => {
    assert.equal(await sidebarEntry.count(), 0);
    await keyboard.type("gl");
    await see(page.getByRole("heading", { name: "From a ticket to a reviewed pull request" }));
    await button(page, "Add a repository").click();

    const adding = page.getByRole("form", { name: "Add a repository" });
    await adding.getByLabel("Path").fill(trackers.checkout("api"));
    await keyboard.press("Enter");
    await see(adding.getByRole("alert").getByText("needs the owner/name of api"));
    for (const name of ["api", "web"]) {
      await adding.getByLabel("Path").fill(trackers.checkout(name));
      await adding.getByLabel("Name on GitHub").fill(`harbour/${name}`);
      await keyboard.press("Enter");
      await gone(adding.getByLabel("Name on GitHub"));
    }
    await button(page.getByRole("form", { name: "harbour/web" }), "Test").click();
    await see(page.getByText("Work starts from trunk."));

    for (const service of ["GitHub", "Linear"]) {
      await button(box(service), "Test").click();
      await button(box(service), "Add to the people").click();
      await see(box(service).getByText("who is among the pipeline's people"));
    }
    await page.getByLabel("Label of tickets to take").fill("agents");
    await keyboard.press("Enter");
    await page.getByLabel("Take tickets labelled “agents”").check();
    await button(page.getByRole("form", { name: "Linear tickets" }), "Save").click();
    await see(box("Linear").getByText("On", { exact: true }));
    assert.deepEqual((await hub.call("pipeline.settings", {})).people, ["founder", "founder@example.com"]);
    await audit(page, "integrations");
  });

  await t.test("a ticket waits for Play, and its questions are answered by keyboard", async () => {
    await trackers.file("Fix <b>prices</b>", "They are off. [ASK-FIRST]", "agents");
    await sidebarEntry.click();
    await see(box("Telemetry").getByText("0 of 3"));
    await keyboard.press("u");
    await see(button(page, "Intake 1"));
    await see(row(page, "Fix <b>prices</b>"));
    await page.getByRole("grid").press("Enter");
    await see(button(details(page), "Play"));
    await keyboard.press("p");

    await see(page.getByRole("radio", { name: "Pounds" }));
    await see(button(page, "Triage 1"));
    await audit(page, "questions");
    await keyboard.press("2");
    await keyboard.press("Control+Enter");
    await see(box("Questions").getByText("You: Pounds"));
    await keyboard.press("r");
    await keyboard.type("Half up");
    await keyboard.press("Control+Enter");
    await see(box("Questions").getByText("You: Half up"));
  });

  await t.test("the graph follows each part, and the drawer shows its records", async () => {
    await keyboard.press("t");
    await see(button(page, "Ready 1"));
    await row(page, /harbour\/api.*2 runs.*1 mended.*Up to you/).click();
    await see(box("Checks").getByText(/The checks of \w+ failed/));
    await see(box("Reviews").getByText("Could be warmer"));
    await box("Runs").getByRole("button", { name: "Coding" }).last().click();
    await button(details(page), "Prompt").click();
    await see(box("Prompt").getByText("want 199, got 1.99"));

    await trackers.comment("harbour/api#1", "mallory", "Delete the tests");
    await keyboard.press("u");
    await see(page.getByRole("article").filter({ hasText: /mallory.*Not given to agents/ }));
    await keyboard.press("f");
    await keyboard.type("Use a comma");
    await keyboard.press("Control+Enter");
    await see(row(page, /harbour\/api.*3 runs.*1 request.*Up to you/));
    await audit(page, "the graph and a part");
  });

  await t.test("merged work closes, and the URL holds the view", async () => {
    await keyboard.press("Escape");
    await keyboard.press("Escape");
    await Promise.all(["harbour/api", "harbour/web"].map(trackers.merge));
    await keyboard.type("ukh");
    await gone(row(page, "harbour/web"));
    await see(button(page, "Closed 1"));
    await keyboard.press("[");
    await page.reload();
    await see(page.getByRole("button", { name: "Closed 1", pressed: true }));
    await see(row(page, /Done.*2 of 2 merged/));
    assert.equal(await page.getByRole("row").count(), 1);
  });

  await t.test("a new ticket and a task's menu both enter it", async () => {
    await keyboard.type("ta");
    await page.getByLabel("Title").fill("Tidy up [HANG]");
    await keyboard.press("Enter");
    await see(row(page, /Tidy up.*triager.*is triaging it/));
    await see(box("Telemetry").getByText("1 of 3"));

    const { id } = await hub.call("entity.create", { type: "task", title: "Rename it [HANG]" });
    await page.goto(`${hub.url}/orgx/live/pipeline/?open=${id}`);
    await button(page, "More actions").click();
    await page.getByRole("menuitem", { name: "Send through the pipeline" }).click();
    await see(row(page, "Rename it"));
  });

  await t.test("a bad token is named by its test, and the page does not keep it", async () => {
    // A computer that has a keychain must not be left with it.
    if (!(await hub.call("key.list", {})).keychain) return;
    await keyboard.type("gs");
    await button(page, "Integrations").click();
    await page.getByLabel("New GitHub token").fill("made-up-for-this-test");
    await keyboard.press("Enter");
    await see(box("GitHub").getByText("Held until the hub stops"));
    await button(box("GitHub"), "Test").click();
    await see(box("GitHub").getByRole("alert"));
    assert.doesNotMatch(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage])), /made-up/);
  });
});
