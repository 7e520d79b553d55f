import assert from "node:assert/strict";
import { visit } from "./chromium.mjs";

await visit(async ({ page, see }) => {
  const body = page.getByRole("form", { name: "Input" }).locator("textarea");
  await page.getByRole("link", { name: /^PUT secrets/ }).click();
  await body.fill('{"value": "plum"}');
  await page.keyboard.press("Control+Enter");
  await see('"set"');
  await page.getByRole("button", { name: /^PUT secrets/ }).click();
  assert.match(await body.inputValue(), /dummy-secret/);

  await body.fill('{"value": "unsent plum"}');
  await page.reload();
  const stored = await page.evaluate(() => Object.values(sessionStorage)[0]);
  assert.match(stored, /history/);
  assert.doesNotMatch(stored, /plum/);
});
