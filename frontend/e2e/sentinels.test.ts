import { test } from "node:test";
import { button, openDashboard, see } from "./browser.ts";
import { startHub } from "./hub.ts";

test("a sentinel is tuned, shows what it raised, and is switched off", async (t) => {
  const hub = await startHub(t);
  const page = await openDashboard(t, hub, "settings/?view=sentinels");
  const errors = page.getByRole("form", { name: "Error log spike" });

  await errors.getByLabel("Threshold").fill("3");
  await button(page, "Save").click();
  await see(page.getByText("Error log spike saved"));
  await hub.call("sentinel.signal", { signal: "error_log", value: 4 });
  await see(errors.getByText("Error log spike: 4 events"));
  await page.getByLabel("Stalled deal").getByRole("checkbox").click();
  await see(page.getByText("Off", { exact: true }));
});
