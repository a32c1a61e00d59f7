import type { Hub } from "./hub.ts";

/** Fills a hub with a little of everything that the screens show. */
export async function seedCompany(hub: Hub) {
  const [codex, claude] = [await hub.agent("codex"), await hub.agent("claude-code")];
  const launch = await hub.call("entity.create", { type: "initiative", title: "MVP Launch" });
  const product = await hub.call("entity.create", {
    type: "workstream",
    title: "Product",
    parent_id: launch.id,
  });
  const task = (title: string, more: object = {}) =>
    hub.call("entity.create", { type: "task", title, parent_id: product.id, ...more });

  const billing = await task("Add billing", {
    body: "Charge **monthly** through [a provider](https://example.com/docs).\n\n- Trial of 14 days\n- `POST /checkout`",
    priority: "high",
    labels: ["backend"],
  });
  await task("Announce the launch", { depends_on: [billing.id], due_date: "2020-01-31" });
  await task("Pick a name", { status: "done" });
  const bank = await task("Open a bank account");
  await hub.call("entity.create", {
    type: "blocker",
    title: "The bank wants a signed form",
    parent_id: bank.id,
  });

  await codex.call("task.claim", { id: billing.id });
  await codex.call("entity.create", {
    type: "comment",
    parent_id: billing.id,
    body: "Checkout works in test mode.",
  });
  await codex.call("entity.create", {
    type: "artifact",
    title: "Pull request 12",
    url: "https://example.com/pull/12",
    parent_id: billing.id,
  });
  const question = await codex.call("decision.ask", {
    title: "Which payment provider should we use?",
    body: "Paddle handles sales tax for us. Stripe costs **2% less**.",
    options: ["Stripe", "Paddle"],
    parent_id: billing.id,
    urgency: "high",
  });
  const note = await claude.call("memory.remember", {
    title: "Pricing research",
    body: "Most competitors charge per seat, at about $12 a month.",
  });
  await claude.call("decision.record", {
    title: "Host in Frankfurt",
    body: "Our first customers are in the EU.",
  });
  return { codex, billing, bank, question, note };
}
