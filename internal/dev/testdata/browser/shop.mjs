// The workbench under mistakes: in a field, in testing.json and in the source.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { args, visit } from "./chromium.mjs";

const [dir, flaggedAddress, flaggedDir] = args;

/** Changes a file, and returns a function that puts it back. */
function edit(name, from, to, root = dir) {
  const [path, text] = [join(root, name), readFileSync(join(root, name), "utf8")];
  assert.ok(text.includes(from), `${name} lacks ${from}`);
  writeFileSync(path, text.replace(from, to));
  return () => writeFileSync(path, text);
}

await visit(async ({ page, see, uncaught }) => {
  const sent = [];
  page.on("request", (request) => request.url().endsWith("/_workbench/call") && sent.push(request.postDataJSON()));
  const role = (kind, name) => page.getByRole(kind, { name, exact: typeof name === "string" });
  const field = (name) => page.getByLabel(name, { exact: true });
  const json = field("Arguments as JSON");
  const gives = (text) => role("region", "Outcome").getByText(text).first().waitFor();
  const run = () => page.keyboard.press("Control+Enter");
  const hasFocus = (locator) => locator.and(page.locator(":focus")).waitFor();
  const open = (name) => role("link", name).click().then(() => hasFocus(role("heading", name)));
  const stored = () => page.evaluate(() => JSON.stringify(sessionStorage));
  const says = async (name, pattern) => {
    const input = field(name).and(page.locator("[aria-invalid=true]"));
    assert.match(await input.evaluate((each) => each.ariaDescribedByElements[0].textContent), pattern);
  };
  const makesNoCall = async () => {
    const before = sent.length;
    await run();
    await see("Nothing was called");
    assert.equal(sent.length, before);
  };
  const serverAnswers = (call) =>
    page.evaluate((body) => fetch("/_workbench/call", { method: "POST", body }).then(({ status }) => status), JSON.stringify({ tool: "refund", ...call }));

  // The sandbox's verdicts are at the fields, and each goes with an edit of its own field.
  await see("string, 3 to 12 characters, matches ^o-\\d+$");
  await json.fill('{"amount": 0, "lines": [1, 2.5], "a/b": {"x": 1}, "extra": true}');
  await run();
  await hasFocus(field("order"));
  await says("order", /^order is required$/);
  await says("amount", /must be above 0/);
  await says("lines[1]", /must be an integer/);
  await says("a/b", /^x must be a string/);
  await says("extra", /not a known property/);
  await page.keyboard.type("o-1");
  assert.equal(await page.locator("[aria-invalid]").count(), 4);

  // What cannot be read stays as typed, and stops the call.
  for (const [name, text] of [["amount", "500-"], ["amount", '1, "mode": "huge"'], ["account", "123abc"], ["a/b", '{"x": "1"']]) {
    await json.fill('{"order": "o-1", "a/b": {}}');
    await field(name).fill(text);
    await json.focus();
    await makesNoCall();
    await hasFocus(field(name));
    await says(name, /is not (a number|JSON)/);
    assert.ok((await json.inputValue()).includes(text));
  }
  await page.reload();
  assert.equal(await field("a/b").inputValue(), '{"x": "1"');
  await json.fill('{"order": "o-1", "reasons": ["broken"]}');
  await field("reasons[0]").selectOption("not set");
  await role("button", "Add to lines").click();
  await page.keyboard.type("-3");
  await makesNoCall();
  await says("reasons[0]", /needs a value/);
  await role("button", "Remove reasons[0]").click();
  await field("order").press("Enter");
  await gives('got {"order":"o-1","lines":[-3]}');
  assert.equal(sent.at(-1).payload, await json.inputValue());

  // Broken JSON outlasts a change of the caller, and a number keeps its digits.
  const broken = '{"order": "o-1", "lines": [1234567890123456789]';
  await json.fill(broken);
  await field("shop.refund").uncheck();
  assert.deepEqual([await json.inputValue(), await field("order").isDisabled()], [broken, true]);
  await json.fill(`${broken}}`);
  await field("amount").fill("1.50");
  await run();
  await says("lines[0]", /is 1234567890123456789, which JavaScript would read as/);
  assert.equal(sent.at(-1).payload.replace(/\s/g, ""), '{"order":"o-1","lines":[1234567890123456789],"amount":1.50}');

  // A long message keeps its stack, which shows the text that ran. A save leaves the page as it is.
  await json.fill('{"order": "o-1", "mode": "throw"}');
  await run();
  const frame = role("button", /^src\/tools\/refund\.ts:2:/);
  await frame.waitFor();
  await field("order").focus();
  await page.keyboard.press("Home");
  await page.keyboard.press("Shift+ArrowRight");
  const arrangement = () =>
    page.evaluate(() => [scrollY, document.querySelector(".bench-text").scrollTop, document.activeElement.value, document.activeElement.selectionEnd]);
  await page.evaluate(() => (scrollTo(0, 150), (document.querySelector(".bench-text").scrollTop = 20)));
  edit("src/tools/refund.ts", "export", "\n\n\nexport");
  edit("tools/refund.json", '"Why."', '"What for."');
  await see("What for.");
  assert.deepEqual(await arrangement(), [150, 20, "o-1", 1]);

  // Choices that differ look different.
  const mendChoices = edit("tools/refund.json", '"huge"', '"1", 1');
  await field("mode").selectOption({ label: '"1"' });
  assert.match(await json.inputValue(), /"mode": "1"/);
  await json.fill('{"order": "o-1"}');
  mendChoices();

  // One huge result costs only itself.
  await field("mode").selectOption("huge");
  await run();
  await gives("Show all");
  await page.reload();
  await gives("too large to keep");
  await role("button", /^refund Error/).first().click();
  await frame.click();
  assert.match(await page.locator("dialog [aria-current]").innerText(), /no money/);
  await page.keyboard.press("Escape");

  // A call that is still running says so when the author comes back.
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/_workbench/call", (route) => held.then(() => route.continue()), { times: 1 });
  await json.fill('{"order": "o-2"}');
  await run();
  await open(/^GET orders/);
  await makesNoCall();
  await says(":id", /needs a value/);
  await role("link", "refund running").click();
  await role("button", "Running…").waitFor();
  release();
  await gives('got {"order":"o-2"}');

  // A call whose answer is lost may have run.
  await page.route("**/_workbench/call", (route) => route.abort(), { times: 1 });
  await run();
  await see("The call may have run");

  // The scenario stays chosen through each mistake in testing.json, and neither the page nor the server makes a call.
  await field("Scenario").selectOption("visitor");
  await json.fill('{"order": "o-3"}');
  await run();
  await gives("as vera in visitor");
  for (const [from, to, reason] of [['"vera",', '"vera"', "cannot be used"], ['"features"', '"featurs"', "featurs"], ["visitor", "guest", "no scenario named"]]) {
    const mend = edit("testing.json", from, to);
    await says("Scenario", new RegExp(reason));
    await page.reload();
    await role("button", /^refund OK.* in visitor/).click();
    await makesNoCall();
    assert.equal(await serverAnswers({ scenario: "visitor" }), 422);
    mend();
    await role("button", "Reset data").waitFor();
    assert.deepEqual([await field("Scenario").inputValue(), await field("all").isChecked()], ["visitor", false]);
  }

  // A secret is set through its route, for one project, and is never shown again.
  await field("Agent").fill("a-1"); // the click that leaves this field must count
  await open("Secrets");
  const state = (text) => role("form", "The secret SHOP_KEY").getByText(text, { exact: true }).waitFor();
  const setSecret = () => field("SHOP_KEY").fill("a ripe plum").then(() => page.keyboard.press("Enter"));
  await state("set by --secret or the scenario");
  await setSecret();
  await says("SHOP_KEY", /was not changed: 403/);
  await field("Scenario").selectOption("None");
  await field("Project").fill("Café 1");
  await state("not set");
  await setSecret();
  await state("set");
  await field("Project").fill("other");
  await page.keyboard.press("Enter");
  await state("not set");
  await field("Project").fill("Café 1");
  await page.keyboard.press("Enter");
  await role("button", "Remove").click();
  await state("not set");
  assert.doesNotMatch((await page.content()) + (await field("SHOP_KEY").inputValue()), /plum/);
  await field("SHOP_KEY").fill("an unsent plum");
  await open("refund");
  await run();
  await gives("as local-user");
  const [draft] = await Promise.all([page.waitForRequest("**/_workbench/draft"), role("button", "Save as a test").click()]);
  assert.match(draft.postData(), /PUT secrets\/SHOP_KEY/);
  assert.doesNotMatch(draft.postData(), /plum/);
  await page.reload();
  assert.match(await stored(), /DELETE secrets/);
  assert.doesNotMatch(await stored(), /plum/);

  // An open panel outlasts a save.
  await open("What the model sees");
  await page.locator("summary", { hasText: "refund" }).click();
  edit("tools/refund.json", "Refunds an order.", "Pays back an order.");
  await page.locator("details[open]").getByText("Pays back an order.").first().waitFor();

  // The JSON stays in sight beside the end of a long form.
  await open("refund");
  await json.fill(JSON.stringify({ order: "o-1", lines: Array(30).fill(1) }));
  await field("lines[29]").focus();
  assert.ok((await json.boundingBox()).y > 0);
  await open("What the model sees");

  // The filter and the menu, on a narrow screen.
  await page.setViewportSize({ width: 400, height: 700 });
  await page.keyboard.type("/zzz\n");
  assert.match(page.url(), /#model$/);
  await page.keyboard.press("Escape");
  await hasFocus(role("button", "Menu").and(page.locator("[aria-expanded=false]")));
  await page.keyboard.press("/");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await hasFocus(role("heading", "refund"));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 400);

  // A card that matches the tool is drawn beside the outcome.
  edit("package.json", '["pay"]', '["refund"]');
  edit("package.json", "1.0.0", "1.0.1");
  await page.getByText("1.0.1").waitFor({ state: "attached" });
  await run();
  await page.frameLocator('iframe[title="Cards"]').frameLocator("iframe").getByText("A receipt").waitFor();

  // Under --scenario, a broken testing.json shows its finding, with a link to the line.
  await page.goto(`${flaggedAddress}/#tool/refund`);
  await json.fill('{"order": "o-4"}');
  edit("testing.json", '"vera",', '"vera"', flaggedDir);
  await role("button", /^testing\.json:4:/).click();
  assert.match(await page.locator("dialog [aria-current]").innerText(), /"vera" "features"/);
  await page.keyboard.press("Escape");
  await makesNoCall();
  assert.equal(await serverAnswers({}), 422);

  assert.deepEqual(uncaught, []);
});
