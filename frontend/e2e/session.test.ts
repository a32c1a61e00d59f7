import assert from "node:assert/strict";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { button, details, gone, newPage, openDashboard, row, see } from "./browser.ts";
import { startHub } from "./hub.ts";

test("a sign-in link works once, and the sign-in outlasts a reload", async (t) => {
  const hub = await startHub(t);
  const page = await newPage(t);
  await page.goto(`${hub.url}/orgx/live/`);
  await see(page.getByText("orghub open"));

  const link = await hub.signInLink();
  await page.goto(link);
  await see(page.getByText("Welcome to orghub"));
  assert.equal(new URL(page.url()).hash, "");
  await page.reload();
  await see(page.getByText("Welcome to orghub"));

  const second = await newPage(t);
  await second.goto(link);
  await see(second.getByText("Sign in to orghub"));
});

test("a stopped hub shows as a lost connection, and a restarted one asks to sign in", async (t) => {
  const hub = await startHub(t);
  await hub.call("entity.create", { type: "task", title: "Still here" });
  const page = await openDashboard(t, hub, "work/");
  await see(row(page, "Still here"));

  await hub.stop();
  await see(page.getByText(/Connection lost.*data from/));
  await see(row(page, "Still here"));

  await hub.restart();
  await see(page.getByText("Sign in to orghub"));
});

test("the page catches up after the connection returns", async (t) => {
  const hub = await startHub(t);
  const page = await openDashboard(t, hub, "work/");
  await see(page.getByText("No work yet"));

  await page.route("**/orgx/api/**", (route) => route.abort());
  await hub.call("entity.create", { type: "task", title: "Made while away" });
  await see(page.getByText("Connection lost"));
  await page.unrouteAll();
  await see(row(page, "Made while away"));
  await gone(page.getByText("Connection lost"));
});

test("an empty hub offers the first steps", async (t) => {
  const page = await openDashboard(t, await startHub(t));
  await see(page.getByText("Connect your agents"));
  await see(button(page, "Import memory"));

  await button(page, "Create a task").click();
  await page.keyboard.type("Talk to five customers");
  await page.keyboard.press("Enter");
  await see(details(page).getByRole("heading", { name: "Talk to five customers" }));
  await gone(page.getByText("Welcome to orghub"));
});

test("workspaces stay apart, and a link leads into the right one", async (t) => {
  const hub = await startHub(t);
  const home = await hub.call("entity.create", { type: "task", title: "At home" });
  const side = await hub.call("entity.create", { type: "workspace", title: "Side project" });
  await hub.call("entity.create", { type: "task", title: "On the side", workspace_id: side.id });

  const page = await openDashboard(t, hub, "work/");
  await see(row(page, "At home"));
  await page.getByRole("button", { name: /^Workspace:/ }).click();
  await page.getByRole("option", { name: "Side project" }).click();
  await see(row(page, "On the side"));
  assert.equal(await row(page, "At home").count(), 0);

  await page.goto(`${hub.url}/orgx/live/e/${home.id}`);
  await see(details(page).getByRole("heading", { name: "At home" }));
  await see(row(page, "At home"));

  await page.goto(`${hub.url}/orgx/live/e/${crypto.randomUUID()}`);
  await see(page.getByText("This link leads to nothing"));
});

test("a policy that will not load shows as a banner", async (t) => {
  const hub = await startHub(t);
  await mkdir(join(hub.data, "plugins"), { recursive: true });
  await writeFile(join(hub.data, "plugins", "broken.wasm"), "not WebAssembly");
  await hub.restart();
  const page = await openDashboard(t, hub);
  await see(page.locator(".banner", { hasText: "broken.wasm" }));
});
