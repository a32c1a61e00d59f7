import assert from "node:assert/strict";
import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "playwright-core";

/** Fails on a serious accessibility finding in either theme. */
export async function audit(page: Page, name: string) {
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    // Sending axe to a page takes longer than most audits, so it is sent once.
    const axeSource = (await page.evaluate(() => "axe" in window)) ? ";" : undefined;
    // Legacy mode skips opening a second tab per audit, which only pages with frames need.
    const axe = new AxeBuilder({ page, axeSource }).setLegacyMode().options({ resultTypes: ["violations"] });
    // A theme changes nothing but colours.
    if (colorScheme === "dark") axe.withRules(["color-contrast", "link-in-text-block"]);
    const { violations } = await axe.analyze();
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
    assert.deepEqual(serious, [], `${name}, ${colorScheme}:\n${serious.join("\n")}`);
  }
}
