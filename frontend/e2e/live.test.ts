import assert from "node:assert/strict";
import { test } from "node:test";
import { button, details, eventually, openDashboard, row, see } from "./browser.ts";
import { startHub } from "./hub.ts";

test("updates keep a draft, and an edit never silently replaces another's", async (t) => {
  const hub = await startHub(t);
  const { id } = await hub.call("entity.create", { type: "task", title: "Old title" });
  const page = await openDashboard(t, hub, `e/${id}`);
  const comment = page.getByRole("textbox", { name: "Comment" });

  await comment.fill("Half a thought");
  await hub.call("entity.update", { id, title: "New title" });
  await see(details(page).getByRole("heading", { name: "New title" }));
  await see(row(page, "New title"));
  assert.equal(await comment.inputValue(), "Half a thought");
  await page.reload();
  assert.equal(await comment.inputValue(), "Half a thought");

  await button(page, "Edit").click();
  await page.getByLabel("Description").fill("Mine");
  await hub.call("entity.update", { id, body: "Theirs" });
  await see(page.getByRole("alert").filter({ hasText: "Theirs" }));
  await button(page, "Replace their version").click();
  await eventually(async () => (await hub.call("entity.get", { id })).body, "Mine");
});

test("an urgent question does not move the row under the pointer or replace the open one", async (t) => {
  const hub = await startHub(t);
  const agent = await hub.agent("codex");
  await agent.call("decision.ask", { title: "Calm question" });
  const page = await openDashboard(t, hub);
  const calm = row(page, "Calm question");
  await see(details(page).getByRole("heading", { name: "Calm question" }));
  await calm.hover();
  const before = await calm.boundingBox();

  await agent.call("decision.ask", { title: "Urgent question", urgency: "urgent" });
  await see(button(page, "Show 1 new"));
  assert.deepEqual(await calm.boundingBox(), before);

  await details(page).hover();
  await see(row(page, "Urgent question"));
  await see(details(page).getByRole("heading", { name: "Calm question" }));
});

test("a long list draws only what shows and keeps its place as rows arrive above", async (t) => {
  const hub = await startHub(t);
  const first = await hub.call("entity.create", { type: "initiative", title: "First" });
  for (let n = 1; n <= 520; n++) await hub.call("entity.create", { type: "task", title: `Chore ${n}.` });
  const page = await openDashboard(t, hub, "work/");
  const tree = page.getByRole("treegrid");
  await eventually(() => tree.getAttribute("aria-rowcount"), "521");
  assert.ok((await page.getByRole("row").count()) < 60);

  await tree.evaluate((element) => element.scrollTo(0, 34 * 295));
  const watched = row(page, "Chore 300.");
  const before = await watched.boundingBox();
  await hub.call("entity.create", { type: "task", title: "Above", parent_id: first.id });
  await eventually(() => tree.getAttribute("aria-rowcount"), "522");
  await eventually(async () => (await watched.boundingBox())?.y, before?.y);
});

test("hostile text stays text on every screen", async (t) => {
  const hub = await startHub(t);
  const agent = await hub.agent("codex");
  const title = `<img src=x onerror="window.owned=1"> trap`;
  const body = `<script>window.owned=1</script>\n\n[click](javascript:window.owned=1) ![pixel](${hub.url}/pixel.png) trap`;
  const task = await agent.call("entity.create", { type: "task", title, body });
  const question = await agent.call("decision.ask", { title, body, options: [title], parent_id: task.id });
  const note = await agent.call("memory.remember", { title, body });
  const artifact = await agent.call("entity.create", {
    type: "artifact",
    title,
    body,
    url: "https://example.com/",
    parent_id: task.id,
  });

  const page = await openDashboard(t, hub);
  for (const path of [
    `inbox/?open=${question.id}`,
    `work/?view=board&open=${task.id}`,
    `memory/?q=trap&open=${note.id}`,
    `activity/?open=${artifact.id}`,
  ]) {
    await page.goto(`${hub.url}/orgx/live/${path}`);
    await see(row(page, title));
    await see(details(page).getByText("<script>window.owned=1</script>"));
    assert.equal(await page.locator("main :is(img, script, a[href^='javascript' i])").count(), 0);
    assert.equal(await page.evaluate("window.owned"), undefined);
  }
});

test("a dashboard that could not start opens by itself once the hub answers", async (t) => {
  const page = await openDashboard(t, await startHub(t));
  await page.route("**/orgx/api/**", (route) => route.abort());
  await page.reload();
  await see(page.getByText("could not start the dashboard"));
  await page.unrouteAll();
  await see(page.getByText("Welcome to orghub"));
});

test("a dialog whose script cannot be fetched leaves the page standing", async (t) => {
  const page = await openDashboard(t, await startHub(t));
  await see(button(page, "Import memory"));
  await page.route("**/assets/**", (route) => route.abort());
  await button(page, "Import memory").click();
  await see(button(page.getByRole("dialog"), "Reload"));
  await page.keyboard.press("Escape");
  await see(page.getByRole("navigation", { name: "Screens" }));
});
