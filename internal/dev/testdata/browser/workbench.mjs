import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { args, visit } from "./chromium.mjs";

const [dir] = args;

await visit(async ({ page, see, uncaught }) => {
  const requested = [];
  page.on("request", (request) => requested.push(request.url()));
  await page.reload();

  const role = (kind, name) => page.getByRole(kind, { name, exact: typeof name === "string" });
  const field = (name) => page.getByLabel(name, { exact: true });
  const outcome = role("region", "Outcome");
  const gives = (text) => outcome.getByText(text).first().waitFor();
  const run = () => page.keyboard.press("Control+Enter");
  const json = async () => JSON.parse(await field("Arguments as JSON").inputValue());
  const open = async (name) => {
    await role("link", name).click();
    await role("heading", name).and(page.locator(":focus")).waitFor();
  };
  const saveAs = async (name) => {
    await field("Name").fill(name);
    await page.keyboard.press("Enter");
    await see("The test passes, and is saved");
    await page.keyboard.press("Escape");
  };

  // The form writes the JSON, and the JSON fills the form.
  await open("chart");
  await see("<img src=x onerror=alert(1)> stays text");
  await field("mode").selectOption("draw");
  await field("legend").selectOption("false");
  for (const value of ["30", "55", "80.5"]) {
    await role("button", "Add to values").click();
    await page.locator(":focus").fill(value);
  }
  await role("button", "Remove values[1]").click();
  await role("button", "Add axis").click();
  await page.keyboard.type("Days");
  await field("width").fill("12");
  assert.deepEqual(await json(), { mode: "draw", legend: false, values: [30, 80.5], axis: { label: "Days" }, width: 12 });
  await run();
  await gives("<i>A chart</i>");
  assert.equal(await outcome.getByRole("img").evaluate((image) => image.decode().then(() => image.naturalWidth)), 200);
  await field("Arguments as JSON").fill("{");
  await run();
  await see("The input is not JSON: ");
  await field("Arguments as JSON").fill('{"mode": "throw", "repeat": 2}');
  assert.deepEqual([await field("mode").inputValue(), await field("repeat").inputValue()], ["throw", "2"]);

  // A stack leads to the author's line.
  await run();
  await role("button", /^src\/tools\/chart\.ts:3:/).click();
  assert.match(await page.locator("dialog [aria-current]").innerText(), /throw new Error\("no ink"\)/);
  await page.keyboard.press("Escape");
  await role("tab", "Result").press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await gives("<b>drawing</b>");
  await role("tab", "Result").click();

  // By keyboard alone.
  await page.keyboard.type("/note_add\n");
  await role("heading", "note_add").and(page.locator(":focus")).waitFor();
  for (const key of ["Tab", "Tab"]) await page.keyboard.press(key);
  await page.keyboard.type("Plan");
  await page.keyboard.press("Tab");
  await page.keyboard.type("Ship on Monday.");
  await run();
  await gives('Started "Plan".');
  await role("tab", /^Host calls/).click();
  await gives("data.write");
  await role("tab", "Result").click();
  await page.getByRole("searchbox").clear();

  // A test of a call that depends on an earlier one.
  await open("note_read");
  await field("title").fill("Plan");
  await run();
  await gives("Ship on Monday.");
  await role("button", "Save as a test").click();
  await see("repeats 1 earlier call");
  await saveAs("reads what was added");

  // Callers who are refused: by scenario, and by feature.
  await open("note_add");
  await field("Scenario").selectOption("viewer");
  assert.equal(await field("User").inputValue(), "viewer-1");
  await see("This caller lacks notes.write");
  await role("button", "Run").click();
  await gives('needs the feature "notes.write"');
  await role("button", "Save as a test").click();
  assert.equal(await field("Name").inputValue(), "note_add fails (viewer)");
  await saveAs("a viewer is refused");
  await open("What the model sees");
  await page.locator("summary", { hasText: "note_find" }).waitFor();
  assert.equal(await page.locator("summary", { hasText: "note_add" }).count(), 0);
  await field("Scenario").selectOption("member");
  await page.locator("summary", { hasText: "note_add" }).waitFor();
  await open(/^GET notes\/:/);
  await field("User").fill("ada");
  await page.getByLabel(/^:/).fill("database");
  await run();
  await gives("We keep Postgres");
  await role("button", "Reset data").click();
  await role("button", "Done").waitFor();
  await field("notes.read").uncheck();
  await run();
  await gives("403");

  // The history outlasts a reload, and brings back a call's input and caller.
  await page.reload();
  const { history } = JSON.parse(await page.evaluate(() => Object.values(sessionStorage).find((text) => text.startsWith('{"history"'))));
  const storedCalls = JSON.stringify(history.map((entry) => entry.outcome.hostCalls));
  assert.match(storedCalls, /data\.write/);
  assert.doesNotMatch(storedCalls, /Monday|Postgres/);
  await role("button", /^note_add OK/).click();
  await gives('Started "Plan".');
  assert.deepEqual([await field("title").inputValue(), await field("User").inputValue()], ["Plan", "local-user"]);

  // A finding links to its line, and what was typed stays.
  const source = join(dir, "src/tools/chart.ts");
  const good = readFileSync(source, "utf8");
  writeFileSync(source, good.replace('"no ink"', '"no ink" +'));
  await role("button", /^src\/tools\/chart\.ts:3:/).click();
  assert.match(await page.locator("dialog [aria-current]").innerText(), /"no ink" \+/);
  await page.keyboard.press("Escape");
  await open(/^Findings/);
  assert.match(await page.locator("#preview-screen [aria-current]").innerText(), /"no ink" \+/);
  writeFileSync(source, good);
  await see("Up to date");
  await open("note_add");
  assert.equal(await field("title").inputValue(), "Plan");

  await page.setViewportSize({ width: 360, height: 700 });
  for (const name of ["chart", "What the model sees", /^POST/, /^Findings/]) {
    await role("button", "Menu").click();
    await open(name);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, String(name));
  }

  const { origin } = new URL(page.url());
  assert.deepEqual(requested.filter((url) => !url.startsWith(`${origin}/`) && !url.startsWith("data:")), []);
  assert.deepEqual(uncaught, []);
});
