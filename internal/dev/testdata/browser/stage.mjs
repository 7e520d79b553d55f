import assert from "node:assert/strict";
import { visit } from "./chromium.mjs";

await visit(async ({ page, see }) => {
  const style = (locator, property) => locator.evaluate((node, name) => getComputedStyle(node)[name], property);
  const click = (name) => page.getByRole("main").getByRole("button", { name, exact: true }).click();

  // Tailwind's classes and the host's tokens.
  const bar = page.getByTestId("bar");
  assert.equal(await style(bar, "height"), "256px");
  assert.equal(await style(bar, "width"), "116px");
  assert.equal(await style(bar, "backgroundColor"), "rgb(245, 158, 11)");

  // The port.
  await see("ada in apollo, zoom 1, no event");
  await click("Zoom");
  await page.getByLabel("Event name").fill("sold");
  await page.getByLabel("Payload").fill('{"n": 7}');
  await page.keyboard.press("Enter");
  await see("ada in apollo, zoom 2, sold 7");
  assert.equal(await style(bar, "backgroundColor"), "rgb(34, 197, 94)");
  await click("Drill");
  await page.getByRole("region", { name: "March" }).getByText("month 3").waitFor();

  // Errors are at the source, and leave the other widgets running.
  await click("Crash");
  await see("at checkMonth (app/Detail.tsx:2:25)");
  await see('if (month > 12) throw new Error("no such month");');
  await click("Reject");
  await see(/Reject \(app\/host\.tsx:15:/);

  await click("Named");
  await click("Unnamed");
  await see("/api/packages/studio/unnamed names no project");
  assert.equal(await page.getByText("names no project").count(), 1);

  // A bundle's files load, within the sandbox and the content policy.
  const notes = page.frameLocator('iframe[title="Notes"]').getByText("storage refused, route refused, eval refused, CSS1Compat");
  assert.equal(await style(notes, "color"), "rgb(200, 210, 220)");
  await see("content policy (connect-src) blocks");

  await page.frameLocator('iframe[title="Receipt"]').getByText("Paid in full").waitFor();

  // The dock is in order, has only what the caller may see, and opens a closed widget.
  const dock = page.getByRole("navigation", { name: "Dock" });
  await dock.locator("svg path").first().waitFor({ state: "attached" });
  assert.deepEqual(await dock.getByRole("button").allTextContents(), ["Chart", "Notes", "New agent"]);
  await see("It requires studio.admin.");
  await click("Close Chart");
  await dock.getByRole("button", { name: "Chart" }).click();
  await see("ada in apollo, zoom 1, no event");
});
