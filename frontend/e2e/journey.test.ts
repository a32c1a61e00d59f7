import assert from "node:assert/strict";
import { test } from "node:test";
import { button, details, openDashboard, row, see } from "./browser.ts";
import { startHub } from "./hub.ts";

test("an agent plans, is refused done, asks, and the founder's answer lets it finish", async (t) => {
  const hub = await startHub(t);
  const { tool } = await hub.agent("codex");
  const page = await openDashboard(t, hub, "work/");

  const workstream = (title: string, task: string) => ({
    title,
    milestones: [{ title: `${title} ready`, tasks: [{ title: task }] }],
  });
  const scaffold = await tool("scaffold_initiative", {
    title: "MVP Launch",
    mode: "scaffold",
    workstreams: [
      workstream("Product", "Add billing"),
      workstream("Marketing", "Write the post"),
      workstream("Sales", "Call ten leads"),
    ],
  });
  assert.ok(!scaffold.failed, scaffold.text);
  for (const title of ["MVP Launch", "Product", "Marketing", "Sales"]) await see(row(page, title));

  const { items } = await hub.call("entity.list", { type: "task" });
  const task = { type: "task", id: items.find(({ title }) => title === "Add billing")?.id ?? "" };
  const billing = row(page, "Add billing");
  await tool("orgx_act", { ...task, action: "start" });
  await see(billing.filter({ hasText: "codex" }).getByRole("img", { name: "In progress" }));

  const unproven = await tool("orgx_act", { ...task, action: "complete" });
  assert.match(unproven.text, /proof|evidence/i);
  assert.notEqual((await hub.call("entity.get", { id: task.id })).status, "done");

  const asked = await tool("orgx_decide", {
    action: "create",
    title: "Which payment provider?",
    decision: "Paddle handles sales tax; Stripe is cheaper.",
    options: ["Stripe", "Paddle"],
    task_id: task.id,
  });
  assert.ok(!asked.failed, asked.text);
  await see(billing.filter({ hasText: "Needs your answer" }));

  await page.goto(`${hub.url}/orgx/live/e/${asked.data.id}`);
  await see(page.getByRole("heading", { name: "Home" }));
  await see(details(page).getByText("codex asked"));
  await see(details(page).getByRole("region", { name: "About" }).getByText("Add billing"));
  await page.getByRole("radio", { name: "Paddle" }).check();
  await page.getByLabel("Add a note").fill("Tax is not our business.");
  await button(page, "Send answer").click();
  await see(page.getByText("Nothing needs you"));

  const told = await tool("orgx_inspect", { type: "decision", id: asked.data.id });
  assert.match(told.text, /Tax is not our business/);
  assert.equal((await hub.call("entity.get", { id: asked.data.id })).decision?.answer, "Paddle");

  await page.getByRole("link", { name: "Work", exact: true }).click();
  await see(billing.getByRole("img", { name: "In progress" }));
  const artifact = {
    artifact_type: "eng.pull_request",
    name: "Billing with Paddle",
    external_url: "https://example.com/pull/7",
  };
  const proven = await tool("orgx_act", {
    ...task,
    action: "complete_with_proof",
    artifact,
    verification: ["npm test passes"],
  });
  assert.ok(!proven.failed, proven.text);

  await see(billing.getByRole("img", { name: "Done" }));
  await see(row(page, "MVP Launch").filter({ hasText: "1/3" }));
  await billing.click();
  await see(details(page).getByRole("region", { name: "Artifacts" }).getByText("Billing with Paddle"));
});
