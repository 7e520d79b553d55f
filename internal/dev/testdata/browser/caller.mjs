import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { args, visit } from "./chromium.mjs";

const source = join(args[0], "app/host.tsx");

await visit(async ({ page, see: seeOnPage }) => {
  const stage = page.frameLocator('iframe[title="Preview"]');
  const see = (text) => stage.getByText(text).first().waitFor();
  const field = (name) => page.getByLabel(name, { exact: true });
  await see("local-user in local-project");
  assert.equal(await page.getByRole("heading", { level: 1 }).innerText(), "Sales studio");
  assert.match(await page.getByRole("banner").innerText(), /studio · .*first-party/);

  await field("User").fill("ada");
  await page.keyboard.press("Enter");
  await see("ada in local-project");
  await field("studio.admin").uncheck();
  await see("It requires studio.admin.");
  await field("Scenario").selectOption("guest");
  await see("gus in local-project");
  await seeOnPage(/studio · .*untrusted/);

  // A build reloads the preview, and not the page around it.
  await page.evaluate(() => (window.isSamePage = true));
  writeFileSync(source, readFileSync(source, "utf8").replace(", zoom ", ", scale "));
  await see("scale 1");
  await see("gus in local-project");
  assert.equal(await page.evaluate(() => window.isSamePage), true);
});
