import { test } from "node:test";
import { audit } from "./audit.ts";
import { details, newPage, openDashboard, see } from "./browser.ts";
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
  await page.getByRole("link", { name: "Connect it" }).click();
  await see(page.getByLabel("OrgX key"));
  await audit(page, "connecting OrgX");

  const { billing, question, note } = await seedCompany(hub);
  for (const path of [
    `inbox/?open=${question.id}`,
    `work/?open=${billing.id}`,
    "work/?view=board",
    "work/?view=progress",
    `memory/?q=competitors&open=${note.id}`,
    "activity/",
  ]) {
    await page.goto(`${hub.url}/orgx/live/${path}`);
    await see(page.getByRole("row"));
    if (path.includes("open="))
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
