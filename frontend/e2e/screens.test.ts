import assert from "node:assert/strict";
import { test } from "node:test";
import { button, details, eventually, gone, openDashboard, press, row, see } from "./browser.ts";
import { seedCompany } from "./company.ts";
import { startHub } from "./hub.ts";

test("the inbox is cleared from the keyboard, moving on after each answer", async (t) => {
  const hub = await startHub(t);
  const { codex, question, bank } = await seedCompany(hub);
  const second = await codex.call("decision.ask", { title: "May I email every user?" });
  const page = await openDashboard(t, hub);

  await see(page.getByRole("radio", { name: "Stripe" }));
  await page.keyboard.press("1");
  await page.keyboard.press("Control+Enter");
  await see(details(page).getByRole("heading", { name: second.title }));
  assert.equal((await hub.call("entity.get", { id: question.id })).decision?.answer, "Stripe");

  await page.keyboard.press("r");
  await page.keyboard.type("Not just yet");
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await see(details(page).getByRole("heading", { name: bank.title }));
  const declined = await hub.call("entity.get", { id: second.id });
  assert.deepEqual([declined.status, declined.decision?.note], ["declined", "Not just yet"]);

  await see(row(page, "The bank wants a signed form"));
  await button(page, "Unblock").click();
  await see(page.getByText("Nothing needs you"));
});

test("work is walked, filtered, archived and brought back from the keyboard", async (t) => {
  const hub = await startHub(t);
  await seedCompany(hub);
  const page = await openDashboard(t, hub);

  await press(page, "g", "w");
  await see(row(page, "MVP Launch"));
  await press(page, "j", "h");
  await gone(row(page, "Add billing"));
  await press(page, "l", "j", "Enter");
  await see(details(page).getByRole("heading", { name: "Add billing" }));
  await press(page, "j");
  await see(details(page).getByRole("heading", { name: "Announce the launch" }));
  await press(page, "Escape");
  await gone(details(page));

  await press(page, "x");
  await gone(row(page, "Announce the launch"));
  await see(page.getByText("Archived task #2"));
  await press(page, "z");
  await see(row(page, "Announce the launch"));

  await press(page, "/");
  await page.keyboard.type("bank");
  await gone(row(page, "Add billing"));
  await page.waitForURL(/q=bank/);
  await press(page, "Escape", "?");
  await see(page.getByRole("dialog", { name: "Keyboard shortcuts" }));
});

test("the detail pane edits work and shows the hub's refusals", async (t) => {
  const hub = await startHub(t);
  const first = await hub.call("entity.create", { type: "task", title: "Design" });
  await hub.call("entity.create", { type: "task", title: "Build", depends_on: [first.id] });
  await hub.call("entity.create", { type: "task", title: "Research" });
  const page = await openDashboard(t, hub, `e/${first.id}`);
  const stored = () => hub.call("entity.get", { id: first.id });

  await page.getByLabel("Assignee").fill("claude-code");
  await page.keyboard.press("Enter");
  await eventually(async () => (await stored()).assignee, "claude-code");

  await page.getByRole("textbox", { name: "Comment" }).fill("Keep it *small*");
  await button(page, "Post comment").click();
  await see(details(page).locator("em", { hasText: "small" }));

  await button(page, "Add a dependency").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("button", { name: "Build" }).click();
  await see(dialog.getByRole("alert").filter({ hasText: "cycle" }));
  await dialog.getByRole("button", { name: "Research" }).click();
  await eventually(async () => (await stored()).status, "blocked");
  await button(page, "Remove the dependency on Research").click();
  const status = page.getByLabel("Status", { exact: true });
  await eventually(() => status.inputValue(), "todo");

  await status.selectOption("blocked");
  await page.getByLabel("Reason").fill("No brief yet");
  await page.keyboard.press("Enter");
  await see(page.getByRole("list", { name: "Why it waits" }).getByText("No brief yet"));
});

test("a card dragged on the board changes status, and Activity undoes it", async (t) => {
  const hub = await startHub(t);
  const { id } = await hub.call("entity.create", { type: "task", title: "Ship it" });
  const page = await openDashboard(t, hub, "work/?view=board");
  const review = page.getByRole("region", { name: "In review" });
  await page.getByRole("article").dragTo(review);
  await see(review.getByText("Ship it"));

  await page.getByRole("link", { name: "Activity" }).click();
  const move = row(page, /You moved .*Ship it to In review/);
  await move.hover();
  await button(move, "Undo").click();
  await eventually(async () => (await hub.call("entity.get", { id })).status, "todo");
});

test("a note written in Memory is found by a question, with its words marked", async (t) => {
  const hub = await startHub(t);
  await seedCompany(hub);
  const page = await openDashboard(t, hub, "memory/");
  await see(row(page, "Host in Frankfurt"));

  await button(page, "New note").click();
  await page.keyboard.type("🚀 Refunds are allowed for thirty days.");
  await page.keyboard.press("Control+Enter");
  await see(row(page, "Refunds"));

  await page.getByLabel("Search or ask a question").fill("how long do we allow a refund?");
  await see(
    page
      .getByRole("row")
      .first()
      .locator("mark", { hasText: /^Refunds$/ }),
  );
});
