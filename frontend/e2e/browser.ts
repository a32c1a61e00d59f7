import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, type TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Locator, type Page } from "playwright-core";
import type { Hub } from "./hub.ts";

const patience = 15_000;

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const found = process.env.CHROMIUM || candidates.find(existsSync);
  assert.ok(found, "install Chromium, or set CHROMIUM to a Chromium or Chrome program");
  return found;
}

const browser = await chromium.launch({
  executablePath: findChromium(),
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ],
});
after(() => browser.close());

/** A tab in a fresh profile. An uncaught error or a breach of the content security policy fails the test. */
export async function newPage(t: TestContext) {
  const context = await browser.newContext({
    viewport: { width: 1360, height: 820 },
    locale: "en-US",
    reducedMotion: "reduce",
  });
  context.setDefaultTimeout(patience);
  const page = await context.newPage();
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on(
    "console",
    (message) => /Content Security Policy/i.test(message.text()) && problems.push(message.text()),
  );
  t.after(async () => {
    await context.close();
    assert.deepEqual(problems, []);
  });
  return page;
}

/** Signs in by a one-time link, then goes to a path below the dashboard's base. */
export async function openDashboard(t: TestContext, hub: Hub, path = "") {
  const page = await newPage(t);
  await page.goto(await hub.signInLink());
  await see(page.getByRole("heading", { name: "Home" }));
  if (path) await page.goto(`${hub.url}/orgx/live/${path}`);
  return page;
}

export const see = (locator: Locator) => locator.first().waitFor();
export const gone = (locator: Locator) => locator.waitFor({ state: "detached" });

export const details = (page: Page) => page.getByRole("region", { name: "Details" });
export const row = (page: Page, text: string | RegExp) => page.getByRole("row").filter({ hasText: text });
export const button = (within: Page | Locator, name: string) =>
  within.getByRole("button", { name, exact: true });

/** Waits until a reading equals what is expected. */
export async function eventually<T>(read: () => Promise<T>, expected: T) {
  const deadline = Date.now() + patience;
  while (Date.now() < deadline && (await read()) !== expected) await sleep(30);
  assert.equal(await read(), expected);
}

export async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}
