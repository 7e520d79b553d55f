import assert from "node:assert/strict";
import { visit } from "./chromium.mjs";

await visit(async ({ page, see, uncaught }) => {
  // Hooks run on the host's React, and see the host's context change.
  await page.getByText("w2 for ada: 0 clicks, 4 steps").click();
  await page.getByText(/Switch user on React 19\./).click();
  await see("w2 for grace: 1 clicks, 5 steps");

  // The provider's widgets show the step that the consumer added: there is one store.
  await page.getByLabel("Thank ada").check();
  await see("3 of 5 done");

  const reportRequests = () => page.evaluate(() => performance.getEntriesByType("resource").filter(({ name }) => name.includes("/chunks/Report-")).length);
  assert.equal(await reportRequests(), 0);
  await page.getByText("Show as Markdown").click();
  await see("- [x] Thank ada");
  assert.equal(await reportRequests(), 1);

  assert.equal(await page.locator(".checklist-count strong").evaluate((count) => getComputedStyle(count).color), "rgb(94, 234, 212)");
  assert.deepEqual(uncaught, []);
});
