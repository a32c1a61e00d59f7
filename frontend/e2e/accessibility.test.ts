import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { audit } from "./audit.ts";
import { details, gone, newPage, openDashboard, press, see } from "./browser.ts";
import { seedCompany } from "./company.ts";
import { startHub } from "./hub.ts";

test("no screen has a serious accessibility finding in either theme", async (t) => {
  const hub = await startHub(t);
  const signedOut = await newPage(t);
  await signedOut.goto(`${hub.url}/orgx/live/`);
  await see(signedOut.getByText("Sign in to orghub"));
  await audit(signedOut, "sign-in");

  const page = await openDashboard(t, hub);
  await see(page.getByText("Welcome to orghub"));
  await audit(page, "first steps");

  const { billing, question, note } = await seedCompany(hub);
  await hub.call("project.save", { title: "Storefront" });

  /** Audits each view of the screen in sight, and sees that it fits half a laptop's width. */
  async function auditViews(screen: string) {
    await loaded(page);
    const tabs = await page.getByRole("group", { name: "View", exact: true }).getByRole("button").all();
    for (const tab of tabs.length > 0 ? tabs : [undefined]) {
      await tab?.click();
      await loaded(page);
      const name = tab ? `${screen}: ${await tab.innerText()}` : screen;
      await audit(page, name);
      assert.deepEqual(await overflowsAtHalfWidth(page), [], name);
    }
  }

  const screens = await listScreens(page);
  assert.ok(screens.some(({ name }) => name === "Settings"));
  for (const { name, keys } of screens) {
    await press(page, ...keys);
    await see(page.getByRole("heading", { level: 1, name }));
    await auditViews(name);
  }

  await press(page, "g", "o");
  await page.getByRole("link", { name: "Storefront" }).click();
  await see(page.getByRole("heading", { name: "Storefront" }));
  await auditViews("A project");

  for (const path of [
    `inbox/?open=${question.id}`,
    `work/?open=${billing.id}`,
    `memory/?q=competitors&open=${note.id}`,
  ]) {
    await page.goto(`${hub.url}/orgx/live/${path}`);
    await see(page.getByRole("row"));
    await see(details(page).getByRole("region", { name: "History" }).getByRole("listitem"));
    await audit(page, path);
  }

  for (const key of ["c", "n", "?"]) {
    await page.keyboard.press(key);
    await see(page.getByRole("dialog"));
    await audit(page, `the dialog of ${key}`);
    await page.keyboard.press("Escape");
  }
});

/** The help names every screen with its keys, so a new screen is audited with no change here. */
async function listScreens(page: Page) {
  await press(page, "?");
  const lines = page.getByRole("dialog").locator("section:has(> h3:text-is('Go to')) > p");
  await see(lines);
  const screens = [];
  for (const line of await lines.all()) {
    const keys = await line.locator("kbd").allTextContents();
    screens.push({ name: await line.locator(".grow").innerText(), keys });
  }
  await press(page, "Escape");
  await gone(page.getByRole("dialog"));
  return screens;
}

/** Waits until no part of the page is loading, or still blank for want of its script. */
const loaded = (page: Page) =>
  page.waitForFunction(
    () => !document.querySelector(".loading, .page-body:empty, .screen-main > .bar:last-child"),
  );

async function overflowsAtHalfWidth(page: Page) {
  const size = page.viewportSize();
  assert.ok(size);
  await page.setViewportSize({ ...size, width: 680 });
  const overflows = await page
    .locator("nav, main, .bar, .page")
    .evaluateAll((parts) =>
      parts.filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.className),
    );
  await page.setViewportSize(size);
  return overflows;
}
