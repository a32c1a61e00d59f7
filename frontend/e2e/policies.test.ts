import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { audit } from "./audit.ts";
import { button, details, eventually, gone, openDashboard, row, see } from "./browser.ts";
import { seedCompany } from "./company.ts";
import { startHub } from "./hub.ts";
import { drop, moduleAnswering } from "./module.ts";
import { scriptRuntime } from "./runtime.ts";

const freeze = moduleAnswering({ outcome: "deny", reason: "nothing ships <b>this</b> weekend" });
const item = (page: Page, name: string) => page.getByRole("listitem", { name, exact: true });
const goTo = (page: Page, name: string) => page.getByRole("link", { name, exact: true }).click();

test("a dropped module stops an agent, says why everywhere, and can be shadowed", async (t) => {
  const hub = await startHub(t);
  const codex = await hub.agent("codex");
  const task = await hub.call("entity.create", { type: "task", title: "Deploy the site" });
  const page = await openDashboard(t, hub, "policies/");
  await see(page.getByText("orghub policy new NAME"));

  const path = await drop(join(hub.data, "plugins"), "freeze.wasm", freeze);
  const hash = createHash("sha256").update(freeze).digest("hex").slice(0, 8);
  await see(item(page, "freeze.wasm").getByText("Active"));
  await see(item(page, "freeze.wasm").getByText(hash));
  await assert.rejects(codex.call("task.claim", { id: task.id }), /weekend/);

  await goTo(page, "Work");
  await see(row(page, /Deploy the site.*Refused by a policy/));
  await goTo(page, "Activity");
  await see(row(page, `loaded the policy freeze.wasm (${hash})`));
  await row(page, /freeze.wasm stopped codex from starting.*Deploy the site/).click();
  await details(page).getByRole("link", { name: "Deploy the site" }).last().click();
  const stop = page.getByRole("region", { name: "Stopped by a policy" });
  await see(stop.getByText("Nothing ships <b>this</b> weekend"));
  await button(stop, "Why?").click();
  await see(
    page
      .getByRole("dialog")
      .getByRole("listitem")
      .filter({ hasText: /Deny.*freeze.wasm/ }),
  );
  await audit(page, "why");
  await page.keyboard.press("Escape");

  await goTo(page, "Policies");
  await button(item(page, "freeze.wasm"), "Shadow").click();
  await see(item(page, "freeze.wasm").getByRole("button", { name: "Shadow", pressed: true }));
  await codex.call("task.claim", { id: task.id });
  await button(page, "Verdicts").click();
  await row(page, "Shadow would stop").click();
  await see(details(page).getByText("Shadow: not obeyed"));
  await see(details(page).getByText("task.title"));
  await audit(page, "verdicts");
  await details(page).getByRole("link", { name: "Open the task" }).click();
  await see(details(page).getByRole("region", { name: "Refusals" }));
  await gone(stop);

  await rm(path);
  await goTo(page, "Activity");
  await see(row(page, "removed the policy freeze.wasm"));
});

test("a broken module shows its remedy, and switching it off lets work go on", async (t) => {
  const hub = await startHub(t);
  const codex = await hub.agent("codex");
  const task = await hub.call("entity.create", { type: "task", title: "Deploy the site" });
  const page = await openDashboard(t, hub, "policies/");
  await drop(join(hub.data, "plugins"), "half.wasm", freeze.subarray(0, 30));

  await see(item(page, "half.wasm").getByText("Switch it off to let work go on"));
  await audit(page, "modules");
  await button(item(page, "half.wasm"), "Off").click();
  await see(page.getByText("It is off, so it stops nothing"));
  assert.equal((await codex.call("task.claim", { id: task.id })).status, "in_progress");
});

test("a policy's question names the rule in the inbox", async (t) => {
  const hub = await startHub(t);
  const codex = await hub.agent("codex");
  const task = await hub.call("entity.create", { type: "task", title: "Migrate billing" });
  const page = await openDashboard(t, hub, "policies/");
  const asking = moduleAnswering({ outcome: "ask", reason: "billing needs a second look" });
  await drop(join(hub.data, "plugins"), "billing.wasm", asking);
  await see(item(page, "billing.wasm").getByText("Active"));
  await assert.rejects(codex.call("task.claim", { id: task.id }), /second look/);

  await goTo(page, "Home");
  await see(row(page, "Billing needs a second look (policy: billing.wasm)"));
  await button(details(page), "Why?").click();
  await see(
    page
      .getByRole("dialog")
      .getByRole("listitem")
      .filter({ hasText: /Ask you.*billing.wasm/ }),
  );
});

test("a run leads to the verdicts that routed it", async (t) => {
  const hub = await startHub(t);
  await scriptRuntime(hub);
  const task = await hub.call("entity.create", { type: "task", title: "Plan the roadmap" });
  const run = await hub.call("run.request", { task_id: task.id });
  const page = await openDashboard(t, hub, `work/?open=${run.id}`);
  await button(details(page), "Why?").click();
  await see(page.getByRole("region", { name: "What they ruled" }).getByText(/goes to opus/));
});

test("the built-in rules are tuned, switched off and reset", async (t) => {
  const hub = await startHub(t);
  const page = await openDashboard(t, hub, "policies/?view=rules");
  const list = () => hub.call("policy.list", {});

  await page.getByLabel("Runs an hour in one domain").fill("7");
  await page.getByLabel("Words for routine").fill("Tidy, lint ");
  await page.getByRole("checkbox", { name: "Proof" }).uncheck();
  await button(page, "Save").click();
  await see(page.getByText("Rules saved"));
  const { rules, defaults } = await list();
  assert.deepEqual(
    [rules.rate.domain_per_hour, rules.routing.classes?.at(-1)?.words, rules.proof.strictness],
    [7, ["tidy", "lint"], "off"],
  );

  await button(page, "Reset all").click();
  await button(page, "Save").click();
  await eventually(async () => (await list()).rules.proof.strictness, "evidence");
  assert.deepEqual((await list()).rules, defaults);
  await goTo(page, "Activity");
  await see(row(page, "You tuned the policy built-in"));
});

test("a file is replayed against history without being installed", async (t) => {
  const hub = await startHub(t);
  await seedCompany(hub);
  const page = await openDashboard(t, hub, "policies/?view=replay");
  const replay = async (path: string) => {
    await page.getByLabel("Module file").fill(path);
    await page.keyboard.press("Enter");
  };

  await replay(join(hub.data, "missing.wasm"));
  await see(page.getByRole("alert"));
  await replay(await drop(join(hub.data, "drafts"), "freeze.wasm", freeze));
  await see(page.getByRole("listitem").filter({ hasText: /Add billing.*Before.*Allow.*After.*Deny/ }));
  await audit(page, "replay");
  assert.equal((await hub.call("policy.list", {})).modules.length, 1);
});

test("Activity shows that a group is complete, and its other roll-ups only on request", async (t) => {
  const hub = await startHub(t);
  const launch = await hub.call("entity.create", { type: "initiative", title: "Launch" });
  const { id } = await hub.call("entity.create", { type: "task", title: "Ship", parent_id: launch.id });
  for (const status of ["in_progress", "done"] as const) await hub.call("entity.update", { id, status });
  const page = await openDashboard(t, hub, "activity/");

  await see(row(page, "orghub completed Launch"));
  await gone(row(page, "moved Launch"));
  await page.getByLabel("Show roll-ups").click();
  await see(row(page, "orghub moved Launch to In progress"));
});
