import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { audit } from "./audit.ts";
import { button, details, eventually, gone, openDashboard, row, see } from "./browser.ts";
import { startHub } from "./hub.ts";
import { startOrgX } from "./orgx.ts";

/** Presses the button that starts a sign-in, and returns the tab that it opens. */
async function startSignIn(page: Page, name: string) {
  const [tab] = await Promise.all([page.context().waitForEvent("page"), button(page, name).click()]);
  await see(page.getByText("Waiting for you to approve"));
  return tab;
}

async function approve(tab: Page) {
  await button(tab, "Approve").click();
  await see(tab.getByText("You can close this page"));
  await tab.close();
}

test("OrgX is paired, linked, synced both ways, mended and disconnected", async (t) => {
  const orgx = await startOrgX(t);
  const hub = await startHub(t, orgx.env);
  if (!(await hub.call("key.list", {})).keychain) return t.skip("it would write to this computer's keychain");
  const page = await openDashboard(t, hub);
  const connection = page.getByRole("region", { name: "Connection" });
  const indicator = page.getByRole("navigation", { name: "Screens" }).getByRole("link", { name: /OrgX/ });
  const arrives = (type: string, title: string) =>
    eventually(async () => Boolean(await orgx.find(type, title)), true);

  await page.getByRole("link", { name: "Connect it" }).click();
  assert.equal(await indicator.count(), 0);
  const launch = await hub.call("entity.create", { type: "initiative", title: "MVP Launch" });
  const stream = await hub.call("entity.create", { type: "workstream", title: "Shop", parent_id: launch.id });
  const billing = await hub.call("entity.create", {
    type: "task",
    title: "Add billing",
    parent_id: stream.id,
  });
  await hub.call("memory.remember", { title: "Salaries", body: "Private." });

  await t.test("a wrong key and an expired link are explained, and a sign-in can be cancelled", async () => {
    await page.getByLabel("OrgX key").fill("oxk_made_up_for_this_test");
    await page.keyboard.press("Enter");
    await see(page.getByRole("alert"));
    await (await startSignIn(page, "Connect OrgX")).close();
    await orgx.expireLinks();
    await see(page.getByText("The link expired"));
    await (await startSignIn(page, "Connect OrgX")).close();
    await button(page, "Cancel").click();
    await gone(page.getByText("Waiting for you to approve"));
  });

  await t.test("nothing is uploaded until the preview is accepted", async () => {
    await approve(await startSignIn(page, "Connect OrgX"));
    const upload = page.getByRole("list", { name: "First upload" });
    await see(upload.getByText("Add billing"));
    assert.doesNotMatch(await upload.innerText(), /Salaries/);
    await see(connection.getByText("sign in again after the hub restarts"));
    await audit(page, "the preview of an upload");
    assert.equal(await orgx.find("initiative", "MVP Launch"), undefined);
    await button(page, "Link and upload").click();
    await see(connection.getByRole("heading", { name: "Connected" }));
    await arrives("task", "Add billing");
  });

  await t.test("a task comes back, and a title changed on both sides is settled in the inbox", async () => {
    const theirs = await orgx.find("task", "Add billing");
    assert.ok(theirs);
    const { initiative_id, workstream_id } = theirs;
    await orgx.fail("down");
    await hub.call("entity.update", { id: billing.id, title: "Bill monthly" });
    await orgx.edit({ id: theirs.id, title: "Bill yearly" });
    await orgx.add({ type: "task", title: "Write the terms", status: "todo", initiative_id, workstream_id });
    await button(page, "Sync now").click();
    await see(connection.getByText("The next try is at"));
    await see(page.getByRole("list", { name: "Waiting" }).getByText("Bill monthly"));
    await orgx.fail("none");
    await button(page, "Sync now").click();
    await see(connection.getByRole("heading", { name: "Connected" }));

    await page.getByRole("link", { name: "Work", exact: true }).click();
    await see(row(page, "Write the terms"));
    await page.getByRole("link", { name: "Home" }).click();
    await row(page, /Bill/).first().click();
    await see(details(page).getByText("Bill yearly"));
    await details(page).getByRole("radio", { name: /OrgX/ }).check();
    await button(page, "Send answer").click();
    await eventually(async () => (await hub.call("entity.get", { id: billing.id })).title, "Bill yearly");
  });

  await t.test("work that another machine runs is taken over", async () => {
    const metadata = { orghub: { machine: "laptop-1a2b3c" } };
    await orgx.add({ type: "initiative", title: "Go abroad", status: "active", metadata });
    await hub.call("cloud.sync", {});
    await page.getByRole("link", { name: "Work", exact: true }).click();
    await row(page, "Go abroad").click();
    await see(details(page).getByText("laptop-1a2b3c"));
    await button(page, "Run here").click();
    await gone(button(page, "Run here"));
    await eventually(
      async () => /laptop/.test(JSON.stringify(await orgx.find("initiative", "Go abroad"))),
      false,
    );
  });

  await t.test("what OrgX refuses is parked in sight, and retried or discarded", async () => {
    await hub.call("cloud.sync", {});
    await orgx.fail("refuse");
    for (const title of ["Hire", "Rebrand"]) await hub.call("entity.create", { type: "initiative", title });
    await hub.call("cloud.sync", {});
    await see(page.getByText("OrgX refused 2 changes"));
    await page.getByRole("link", { name: "Review" }).click();
    const parked = page.getByRole("list", { name: "Parked" });
    await see(parked.getByText("Validation failed"));
    await audit(page, "the outbox");
    await orgx.fail("none");
    await button(parked, "Retry Hire").click();
    await arrives("initiative", "Hire");
    await parked.getByRole("link", { name: "Rebrand" }).click();
    await see(details(page).getByText("Rebrand"));
    await button(page, "Discard all").click();
    await button(page.getByRole("dialog"), "Discard").click();
    await gone(parked);
  });

  await t.test("a revoked key is asked for on any screen, and what waited is then sent", async () => {
    await page.getByRole("link", { name: "Memory" }).click();
    await orgx.revokeKeys();
    await hub.call("entity.create", { type: "initiative", title: "Fundraise" });
    await page.getByRole("link", { name: "Reconnect" }).click();
    await approve(await startSignIn(page, "Reconnect"));
    await arrives("initiative", "Fundraise");
    assert.equal(await orgx.find("initiative", "Rebrand"), undefined);
  });

  await t.test("disconnecting keeps the work", async () => {
    await button(connection, "Disconnect").click();
    await button(page.getByRole("dialog"), "Disconnect").click();
    await see(button(page, "Connect OrgX"));
    await gone(indicator);
    assert.equal((await hub.call("entity.get", { id: billing.id })).title, "Bill yearly");
  });
});
