import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import type { Page } from "playwright-core";
import { audit } from "./audit.ts";
import { button, details, eventually, gone, openDashboard, row, see } from "./browser.ts";
import { startHub } from "./hub.ts";
import { scriptRuntime } from "./runtime.ts";

async function setUp(t: TestContext) {
  const hub = await startHub(t);
  await scriptRuntime(hub);
  const task = (title: string, more: object = {}) =>
    hub.call("entity.create", { type: "task", title, ...more });
  const latest = async (id: string) => (await hub.call("run.get", { id })).run;
  return { hub, task, latest };
}

const goTo = (page: Page, name: string) => page.getByRole("link", { name }).first().click();
const box = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

test("a task is given criteria, played, inspected and rolled back", async (t) => {
  const { hub, task, latest } = await setUp(t);
  const { id } = await task("Write a greeting");
  const page = await openDashboard(t, hub, `e/${id}`);

  await button(page, "Add acceptance criteria").click();
  await page.keyboard.type("It says hello");
  await page.keyboard.press("Control+Enter");
  await see(button(page, "Edit the acceptance criteria"));
  await button(details(page), "Play").click();
  await box(page, "Runs").getByRole("link", { name: "Completed: Wrote the greeting." }).click();

  await see(details(page).getByText("$0.42 of $3.00"));
  await see(box(page, "Log").getByText("Reading the <b>task</b>"));
  await button(page, "Prompt").click();
  await see(box(page, "Prompt").getByText("It says hello"));
  await button(page, "Diff").click();
  await see(box(page, "Diff").getByText("+hello"));
  await audit(page, "the inspector");

  const file = join((await latest(id)).run?.dir ?? "", "greeting.txt");
  assert.ok(existsSync(file));
  await button(page, "Roll back…").click();
  await button(page.getByRole("dialog"), "Roll back").click();
  await button(page.getByRole("dialog", { name: "Rolled back" }), "Done").click();
  await see(details(page).getByText("Rolled back", { exact: true }));
  assert.ok(!existsSync(file));
  assert.equal((await hub.call("entity.get", { id })).status, "todo");

  await goTo(page, "Activity");
  await see(row(page, /rolled back the run.*Write a greeting/));
  await goTo(page, "Home");
  await goTo(page, "Today $0.42 of $25.00");
  await see(page.getByRole("list", { name: "Spend by day" }).getByText("$0.42, 1 run"));
  await audit(page, "spend");
});

test("a live run is followed, paused, stopped with everything else, and cancelled", async (t) => {
  const { hub, task } = await setUp(t);
  const { id } = await task("Refactor [HANG]");
  const page = await openDashboard(t, hub);
  assert.equal(await button(page, "Stop all").count(), 0);

  await hub.call("run.play", { ids: [id] });
  await row(page, /Refactor.*Still working.*unpriced/).click();
  const printed = (await box(page, "Log").innerText()).split("\n").length;
  await see(box(page, "Log").getByText(`step ${printed + 2}`));
  await button(page, "Checkpoints").click();
  await button(page, "Save a checkpoint").click();
  await eventually(() => page.getByRole("list", { name: "Checkpoints" }).getByRole("listitem").count(), 2);
  await audit(page, "a live run");

  await button(details(page), "Pause").click();
  await button(details(page), "Resume").click();
  await details(page).getByRole("link", { name: "latest run" }).click();
  await see(box(page, "Log").getByText("Still working"));

  await button(page, "Stop all").click();
  await see(page.getByText("Everything is stopped."));
  assert.equal((await hub.call("dispatch.status", {})).running, 0);
  await hub.restart();
  await see(page.getByText("Sign in to orghub"));
  await page.goto(await hub.signInLink());
  await see(page.getByText("Everything is stopped."));
  await page.goto(`${hub.url}/orgx/live/runs/`);
  await see(row(page, /Refactor.*stopped/));
  await audit(page, "stopped");

  await button(page, "Resume all").click();
  await row(page, /Refactor.*Still working/).click();
  await button(details(page), "Cancel").click();
  await see(button(details(page), "Retry"));
  await gone(button(page, "Stop all"));
});

test("Next Up is arranged from the keyboard and in bulk", async (t) => {
  const { hub, task } = await setUp(t);
  const lane = await hub.call("entity.create", { type: "workstream", title: "Website" });
  for (const title of ["One", "Two", "Three"]) await task(title, { parent_id: lane.id });
  const queue = () => hub.call("queue.list", {});
  const page = await openDashboard(t, hub, "runs/");
  const shown = async () =>
    (await row(page, /#\d/).allInnerTexts())
      .join()
      .match(/One|Two|Three/g)
      ?.join();
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  await see(row(page, "Website"));
  await see(row(page, (await queue()).items[0]?.waiting ?? "a reason"));
  await press("J");
  await eventually(shown, "Two,One,Three");
  await press("B");
  await eventually(shown, "Two,Three,One");
  await press("x");
  await see(row(page, /One.*Autopilot leaves it alone/));
  await button(row(page, "One"), "Restore").click();
  await gone(row(page, "Removed"));

  await hub.call("dispatch.stop", {});
  await page.getByLabel("Select all of Next Up").check();
  await button(page.getByRole("group", { name: "Selected tasks" }), "Play").click();
  await eventually(() => row(page, "Slice").count(), 3);
  await audit(page, "Next Up");

  await page.getByLabel("Select all of Next Up").uncheck();
  await button(page, "Clear Next Up…").click();
  await press("Enter");
  await eventually(async () => (await queue()).items.some(({ run, pinned }) => run || pinned), false);
});

test("triage retries one failure, dismisses another and accepts work in review", async (t) => {
  const { hub, task, latest } = await setUp(t);
  const [flaky, broken] = [await task("Flaky", { body: "[FAIL]" }), await task("Broken [FAIL] [UNPRICED]")];
  const [asking, reviewed] = [await task("Paint [ASK]"), await task("Draft")];
  await hub.call("run.play", { ids: [flaky.id, broken.id, asking.id, reviewed.id], leave_in_review: true });
  const page = await openDashboard(t, hub, "runs/?view=triage");
  await see(button(page, "Triage (4)"));
  await see(row(page, "Which colour?"));
  await see(row(page, /Broken.*The build is broken.*unpriced/));
  await audit(page, "triage");

  await button(row(page, "Broken ["), "Dismiss").click();
  await gone(row(page, "Broken ["));
  await button(row(page, "Draft"), "Accept").click();
  await gone(row(page, "Draft"));
  await hub.call("entity.update", { id: flaky.id, body: "Mended" });
  await button(row(page, "Flaky"), "Retry").click();
  await eventually(async () => (await latest(flaky.id)).status, "completed");

  await button(page, "History").click();
  await page.getByLabel("Show").selectOption("failed");
  await eventually(() => page.getByRole("row").count(), 2);
});

test("autopilot is switched on for an initiative, and a routine is scheduled", async (t) => {
  const { hub, task } = await setUp(t);
  const launch = await hub.call("entity.create", { type: "initiative", title: "Launch" });
  await task("Write the post", { parent_id: launch.id });
  const stored = () => hub.call("entity.get", { id: launch.id });
  const page = await openDashboard(t, hub, `e/${launch.id}`);

  await button(page, "Play…").click();
  await see(page.getByRole("dialog").getByText("Write the post"));
  await page.keyboard.press("Escape");
  await page.getByLabel("Automation").selectOption("auto");
  await eventually(async () => (await stored()).progress?.done, 1);
  await page.getByLabel("Automation").selectOption("");
  await eventually(async () => (await stored()).level, undefined);

  await page.goto(`${hub.url}/orgx/live/runs/?view=routines`);
  await button(page, "New routine").click();
  await page.keyboard.type("Review the errors");
  await page.getByLabel("Cron expression").fill("often");
  await button(page, "Save routine").click();
  await see(page.getByRole("dialog").getByRole("alert"));
  await audit(page, "a new routine");
  await page.getByLabel("When", { exact: true }).selectOption({ label: "Mondays at 9:00" });
  await button(page, "Save routine").click();
  const routine = page.getByRole("listitem", { name: "Review the errors" });
  await see(routine.getByText("Mondays at 9:00 · next"));
  await routine.getByLabel("On", { exact: true }).click();
  await eventually(async () => (await hub.call("routine.list", {})).items[0]?.routine.status, "off");
});
