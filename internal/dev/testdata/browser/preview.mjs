import assert from "node:assert/strict";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { args, visit } from "./chromium.mjs";

const [dir, nodeModules] = args;
const source = readFileSync(join(dir, "app/host.tsx"), "utf8");
const edit = (from, to) => writeFileSync(join(dir, "app/host.tsx"), source.replace(from, to));

await visit(async ({ page, see: seeOnPage, uncaught }) => {
  const stage = page.frameLocator('iframe[title="Preview"]');
  const see = (text) => stage.getByText(text).first().waitFor();
  await see("npm install --save-dev react@19 react-dom@19");
  symlinkSync(nodeModules, join(dir, "node_modules"), "junction");
  // The steps are the provider's, so that was attached first.
  await stage.getByText("adder for nobody: 0 clicks, 4 steps").click();
  await see("@neuralis/package-system is not installed");

  // A failed build is shown over the page as it was.
  edit("useState(0)", "useState(0 +)");
  await seeOnPage("app/host.tsx:6:");
  await see("adder for nobody: 1 clicks, 5 steps");

  edit("useState(0)", "useState(70)");
  await see("adder for nobody: 70 clicks, 4 steps");
  await seeOnPage("Up to date");

  edit("useSteps();", "useSteps(); throw new Error('<i>boom</i>');");
  await see("<i>boom</i>");
  edit('"consumer/app/Adder"', '"consumer/app/Other"');
  await see('Nothing is registered as "consumer/app/Adder"');
  edit('packageSlug: "consumer"', 'packageSlug: "other"');
  await see("the host takes only the package's id");
  assert.deepEqual(uncaught, []);
});
