import assert from "node:assert/strict";
import { test } from "node:test";
import { audit } from "./audit.ts";
import { button, details, eventually, gone, openDashboard, press, row, see } from "./browser.ts";
import { seedCompany } from "./company.ts";
import { startHub } from "./hub.ts";

test("a founder's round, without a mouse", async (t) => {
  const hub = await startHub(t);
  const { codex, billing, bank } = await seedCompany(hub);
  const page = await openDashboard(t, hub);
  const stored = (id: string) => hub.call("entity.get", { id });
  const dialog = page.getByRole("dialog");
  const heading = (name: string) => page.getByRole("heading", { name, exact: true });
  async function choose(key: string, text: string) {
    await press(page, key);
    await page.keyboard.type(text);
    await press(page, "Enter");
  }

  await t.test("Home's digest holds still and leads to its items", async () => {
    const away = page.getByRole("region", { name: "While you were away" });
    await see(button(away, "1 finished"));
    await hub.call("entity.create", { type: "task", title: "Done since", status: "done" });
    await codex.call("decision.ask", { title: "May I email every user?" });
    await see(page.getByRole("link", { name: "Inbox 3 need you" }));
    await page.reload();
    await see(button(away, "1 finished"));
    await press(page, "w");
    for (const title of ["Pick a name", "Host in Frankfurt", "Pricing research"]) await see(row(page, title));
    await press(page, "m");
    await gone(away);
    await see(row(page, "May I email every user?"));
  });

  await t.test("the palette finds sections, records and the actions on them", async () => {
    await choose("Control+k", "sett keys");
    await page.waitForURL(/settings\/\?view=keys/);
    await choose("Control+k", bank.id.slice(0, 8));
    await see(details(page).getByRole("heading", { name: bank.title }));
    await choose("Control+k", `#${billing.number}`);
    await see(details(page).getByRole("heading", { name: billing.title }));

    await press(page, "Control+k");
    await see(dialog.getByRole("option", { name: /^Set priority… Shift P$/ }));
    await audit(page, "the palette");
    await choose("Backspace", "priority low");
    await see(page.getByText("Gave task #1 low priority"));
    await choose("P", "urgent");
    await see(page.getByText("Gave task #1 urgent priority"));
    await press(page, "z", "Control+z");
    await eventually(async () => (await stored(billing.id)).priority, "high");
  });

  await t.test("the pictures are walked", async () => {
    await press(page, "d");
    const picture = page.getByRole("navigation", { name: "Dependencies" });
    await see(picture.locator(":focus", { hasText: "Add billing" }));
    await audit(page, "the dependency picture");
    await press(page, "l", "Enter");
    await see(details(page).getByRole("heading", { name: "Announce the launch" }));
    await press(page, "Escape");
    await see(picture.locator(":focus", { hasText: "Announce the launch" }));
    await press(page, "u", "[");
    await see(page.getByText("25% of 4 tasks done"));
  });

  await t.test("a bulk edit names what was refused, and is undone as one", async () => {
    await press(page, "g", "w");
    await see(row(page, "MVP Launch"));
    await press(page, "j", "Shift+ArrowDown", "Shift+ArrowDown", "Shift+ArrowDown", "Shift+ArrowUp");
    await see(page.getByText("3 selected"));
    await row(page, "Done since").click({ modifiers: ["Control"] });
    await choose("M", "billing");
    await see(heading("3 of 4 items were refused"));
    await see(dialog.getByRole("listitem").filter({ hasText: "Product" }).getByRole("alert"));
    await see(
      dialog.getByRole("listitem").filter({ hasText: "Announce" }).getByText("The parent would make a cycle"),
    );
    await audit(page, "a refused bulk edit");
    const children = async () =>
      (await hub.call("entity.list", { type: "task", parent_id: billing.id })).items.length;
    assert.equal(await children(), 1);
    await press(page, "Enter", "z");
    await eventually(children, 0);
    await press(page, "Escape");
    await gone(page.getByText("4 selected"));
  });

  await t.test(
    "unused screens wait under More, and a new workspace shows what waits in the old",
    async () => {
      const projects = page.getByRole("link", { name: "Projects" });
      assert.equal(await projects.count(), 0);
      await button(page, "More").press("Enter");
      await choose("Backspace", "roadmap");
      await see(projects);

      await choose("W", "new");
      await page.keyboard.type("側のプロジェクト");
      await press(page, "Enter");
      await see(button(page, "Workspace: 側のプロジェクト, 2 decisions waiting in others"));
      await press(page, "z");
      await see(page.getByText("Nothing to undo"));
      await choose("Control+k", "rename");
      await dialog.getByRole("textbox").fill("Side");
      await press(page, "Enter");
      await see(page.getByRole("button", { name: /^Workspace: Side,/ }));
      await press(page, "W", "Enter");
      await see(row(page, "May I email every user?"));
    },
  );

  await t.test("decisions are declined together, but never approved together", async () => {
    await press(page, "Control+a");
    const bar = page.getByRole("group", { name: "Selected items" });
    await see(bar.getByText("3 selected"));
    assert.equal(await bar.getByRole("button", { name: /approve/i }).count(), 0);
    await choose("Control+k", "decline");
    await press(page, "Enter");
    await see(heading("1 of 3 items was refused"));
    assert.equal((await hub.call("entity.list", { type: "decision", status: "declined" })).items.length, 2);
  });
});
