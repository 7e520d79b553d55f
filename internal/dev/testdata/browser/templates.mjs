import assert from "node:assert/strict";
import { visit } from "./chromium.mjs";

const style = (locator, property) => locator.evaluate((node, name) => getComputedStyle(node)[name], property);
const left = async (locator) => (await locator.boundingBox()).x;

await visit(async ({ page, see, uncaught }) => {
  await page.emulateMedia({ colorScheme: "light" });
  await page.setViewportSize({ width: 400, height: 1600 });
  const panel = (name) => page.getByRole("region", { name, exact: true });
  const frame = (name) => panel(name).frameLocator("iframe");

  // The tally: empty, counted by keyboard, loading, failed, and tried again.
  await see("Nothing counted yet");
  const button = page.locator(".tally button");
  await button.focus();
  await page.keyboard.press("Enter");
  await see("Counted so far");
  assert.equal(await style(button, "outlineStyle"), "solid");
  assert.notEqual(await style(button, "backgroundColor"), "rgba(0, 0, 0, 0)");
  let hold;
  const held = new Promise((resolve) => (hold = resolve));
  await page.route("**/tally", hold, { times: 1 });
  await page.reload();
  await page.locator(".tally").getByText("Loading…").waitFor();
  await (await held).fulfill({ status: 500 });
  await page.getByRole("alert").getByText("answered 500").waitFor();
  await page.getByRole("button", { name: "Try again" }).press("Enter");
  await see("Counted so far");
  assert.equal(await page.getByLabel("Count", { exact: true }).innerText(), "1");

  await frame("Echo").getByText("Waiting for a result").waitFor();
  await fetch(new URL("/tools/board_echo", page.url()), { method: "POST" });
  await frame("Echo").locator(".failed", { hasText: "Failed: No echo." }).waitFor();

  // Text keeps off the edge, nothing scrolls sideways, and a frame of another scheme would be white.
  for (const [name, content] of [["Summary", panel("Summary")], ["Framed", frame("Framed")], ["Echo", frame("Echo")]]) {
    assert.ok((await left(content.locator("h1"))) - (await left(panel(name))) >= 12, name);
    assert.equal(await style(content.locator("h1"), "colorScheme"), "dark", name);
    assert.ok(await content.locator("h1").evaluate(({ parentElement: box }) => box.scrollWidth <= box.clientWidth), name);
  }
  await button.evaluate((node) => node.classList.add("dark:underline"));
  assert.equal(await style(button, "textDecorationLine"), "underline");
  assert.deepEqual(uncaught, []);
});
