import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { audit } from "./audit.ts";
import { button, eventually, openDashboard, see } from "./browser.ts";
import { startHub } from "./hub.ts";

test("telemetry says why it is off, and shows exactly what it sent", async (t) => {
  let received = "";
  const postHog = createServer(async (request, response) => {
    received = await text(request);
    response.end();
  }).listen(0, "127.0.0.1");
  t.after(() => postHog.close());
  await once(postHog, "listening");
  const page = await openDashboard(t, await startHub(t), "settings/?view=telemetry");

  await see(page.getByText("no PostHog project key"));
  await see(page.getByRole("list", { name: "Events" }).getByText("run_ended"));
  await page.getByLabel("Project key").fill("phx_personal");
  await page.getByLabel("Host").fill(`http://127.0.0.1:${(postHog.address() as AddressInfo).port}`);
  await button(page, "Save").click();
  await see(page.getByRole("alert").filter({ hasText: "phc_" }));
  await page.getByLabel("Project key").fill("phc_demo");
  await button(page, "Save").click();
  await see(page.getByText("It stays off until you switch it on."));

  await page.getByLabel("Send usage counts").click();
  const requests = page.getByRole("list", { name: "Requests" });
  await requests.getByText("/batch/").click();
  await eventually(() => requests.locator("pre").textContent(), received);
  await audit(page, "telemetry-on");
  await page.getByLabel("Send usage counts").click();
  await see(page.getByText("You switched it off."));
});
