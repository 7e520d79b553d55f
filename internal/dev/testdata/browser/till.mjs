import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { args, visit } from "./chromium.mjs";

const [dir, stopper] = args;

/** Changes a file, and returns a function that changes it back. */
function edit(file, from, to) {
  const text = readFileSync(join(dir, file), "utf8");
  writeFileSync(join(dir, file), text.replace(from, to));
  return () => writeFileSync(join(dir, file), text);
}

await visit(async ({ page, see }) => {
  const home = page.url();
  // Older browsers lack these.
  await page.addInitScript(() => delete window.navigation && delete URL.parse);
  const button = (name) => page.getByRole("button", { name, exact: true });
  const panel = (name) => page.getByRole("region", { name, exact: true });
  const press = (name) => button(name).press("Enter");
  const frame = page.frameLocator('iframe[title="Page"]');
  const logged = (pattern) => page.getByRole("log").locator(".stage-notice", { hasText: pattern }).first().waitFor();

  // The dock hides the entry of a hidden widget, keeps one for another package's, and draws a logo.
  const dock = page.getByRole("navigation", { name: "Dock" });
  await dock.locator('path[d^="M9 19c"]').waitFor({ state: "attached" });
  assert.deepEqual(await dock.getByRole("button").allTextContents(), ["Code", "Elsewhere"]);

  // The caller stays, whatever the address and the kind of request.
  const callers = (within = page) =>
    within.locator("body").evaluate(async () => {
      const url = `${location.origin}/api/packages/till/who?projectId=p`;
      const request = new XMLHttpRequest();
      request.open("GET", url, false);
      request.send();
      const worker = new Worker(URL.createObjectURL(new Blob([`fetch("${url}").then((r) => r.json()).then(postMessage)`])));
      const fromWorker = new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
      const bare = await fetch(url, { referrerPolicy: "no-referrer", credentials: "omit", mode: "no-cors" });
      return [await bare.json(), JSON.parse(request.response), await fromWorker, (await fetch("/tools/pay", { method: "POST" })).status];
    });
  const isVisitor = async () => {
    await see("vera counts 0");
    assert.deepEqual(await callers(), ["vera", "vera", "vera", 404]);
  };
  await isVisitor();
  await page.evaluate(() => history.pushState(null, "", "?tab=2"));
  await isVisitor();
  await page.reload();
  await isVisitor();
  await Promise.all([page.waitForEvent("load"), page.evaluate(() => void (location.search = "?tab=3"))]);
  await isVisitor();
  const opensTab = async (within, user) => {
    await within.locator("body").evaluate((body) => body.insertAdjacentHTML("afterbegin", '<a href="?user=tab" target="_blank" rel="noreferrer">New tab</a>'));
    await inNewTab(within.getByRole("link", { name: "New tab" }), user);
  };
  const inNewTab = async (link, user) => {
    const [tab] = await Promise.all([link.page().context().waitForEvent("page"), link.press("Enter")]);
    assert.match(await tab.locator("#stage-caller:has(h1)").innerText(), new RegExp(`as ${user}\\b`));
    await tab.close();
  };
  await opensTab(page, "vera");
  await page.goto(new URL("?user=ann", home).href);
  await see("ann counts 0");
  await page.goBack();
  await isVisitor();
  // A route's own page keeps the caller that opened it: a widget's, or dev's from the address bar.
  const who = new URL("/api/packages/till/who", home).href;
  const callerOfPage = () => page.evaluate(async () => (await fetch(location.href)).json());
  await Promise.all([page.waitForURL(who), page.evaluate((url) => location.assign(url), who)]);
  assert.equal(await callerOfPage(), "vera");
  await page.goto(`${who}?typed`);
  assert.equal(await callerOfPage(), "local-user");
  await page.goto(`${home}s`);
  await see('no scenario is named "visitors"');
  await page.goto(home);
  await isVisitor();
  const mendTesting = edit("testing.json", "{", "{{");
  await see("testing.json cannot be used");
  assert.equal(await panel("Desk").count(), 0);
  mendTesting();
  await isVisitor();

  // A frame's errors have their file and line.
  await logged(/SecurityError.*localStorage.*page\/index\.html:8/s);
  for (const [name, expected] of Object.entries({
    Inline: /from the inline module.*page\/index\.html:6/s,
    Module: /from the module.*page\/module\.js:2:9/s,
    Classic: /\{"status":409\}.*page\/classic\.js:2:3/s,
    Reject: /from a promise.*page\/classic\.js:4:/s,
  })) {
    await frame.getByRole("button", { name }).press("Enter");
    await logged(expected);
  }

  // So have React's and a library's, in the text that ran, while a newer one does not build.
  const mendSource = edit("lib/dig.js", "import", "\n\n\nimport import");
  await see("The package has an error");
  await see("lib/dig.js:4:");
  await press("Library");
  await logged(/missing.*3 {2}export const dig.*at dig \(lib\/dig\.js:3:/s);
  await press("Handler");
  await logged(/\{"status":418\}.*at Desk \(app\/host\.tsx:/s);
  await frame.locator("body").evaluate((body) => body.append(Object.assign(document.createElement("script"), { text: "Promise.reject({ status: 410 })" })));
  await logged(/\{"status":410\} \(throw an Error to see its line\)/);
  await press("Child");
  await panel("Child").getByText("at Price (app/Fault.tsx:1:").waitFor();
  await press("Value");
  await panel("Value").getByText(/\{"status":403\}.*at Fault \(app\/Fault\.tsx:/s).waitFor();

  // A save keeps the layout, at 400 px and by keyboard, and a link within a bundle stays in its page.
  await page.setViewportSize({ width: 400, height: 700 });
  for (const name of ["Count", "Close Child", "Close Value", "Close Fault", "Minimise or restore Desk", "Minimise or restore Desk"]) await press(name);
  await frame.getByRole("link", { name: "Down" }).press("Enter");
  await frame.locator("#two:target").waitFor();
  // The frame comes first: out of sight, it would get no scroll event.
  await panel("Page").scrollIntoViewIfNeeded();
  const scrolls = [frame.locator("html"), panel("Desk").locator(".stage-body"), page.getByRole("main")];
  for (const scrolled of scrolls) {
    await scrolled.evaluate((node) => {
      node.scrollTo(0, 120);
      return new Promise((resolve) => addEventListener("scroll", () => setTimeout(resolve), { capture: true }));
    });
  }
  await page.evaluate(() => history.pushState(null, "", "/elsewhere"));
  await Promise.all([page.waitForEvent("load"), mendSource()]);
  await see("vera counts 1");
  for (const scrolled of scrolls) {
    const top = () => scrolled.evaluate((node) => node.scrollTop);
    for (let tries = 0; tries < 600 && (await top()) !== 120; tries++) await page.waitForTimeout(50);
    assert.equal(await top(), 120, `${scrolled} lost its position`);
  }
  assert.equal(await page.getByRole("alert").innerText(), "");
  assert.equal(await panel("Fault").count(), 0);
  assert.ok(await page.getByRole("main").evaluate((main) => main.scrollWidth <= 400 && document.documentElement.scrollWidth <= 400));
  await press("Minimise or restore Desk");
  await page.reload();
  await page.getByRole("button", { name: "Minimise or restore Desk", expanded: false }).waitFor();
  await press("Open Fault");
  await panel("Fault").and(page.locator(":focus")).getByText("No fault").waitFor();

  // A slow fetch is named.
  const held = new Promise((resolve) => void page.route("**/tailwindcss/index.css", resolve, { times: 1 }));
  await page.goto(new URL("?user=ann", home).href);
  await see("Fetching Tailwind");
  await (await held).continue();

  // Cards are drawn from a result, in the preview and beside the outcome.
  const seeCards = async (within, amount) => {
    await within.getByText(`pay of ${amount}: Paid <b>${amount}</b>`).waitFor();
    await within.frameLocator('iframe[title="Receipt"]').getByText(`Paid <b>${amount}</b>`, { exact: true }).waitFor();
  };
  await see("No result yet");
  await fetch(new URL("/tools/pay", home), { method: "POST", body: JSON.stringify({ amount: 5 }) });
  await seeCards(page, 5);
  const client = new Client({ name: "till", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", home)));
  await client.callTool({ name: "pay", arguments: { amount: 6 } });
  await client.close();
  await seeCards(page, 6);
  const bench = await page.context().browser().newPage();
  bench.setDefaultTimeout(300_000);
  await bench.goto(new URL("/", home).href);
  // Within the workbench too, a new stage keeps the layout, and the old one's caller goes with it.
  const stage = bench.frameLocator('iframe[title="Preview"]');
  await stage.getByRole("button", { name: "Close Fault" }).click();
  await bench.getByLabel("User", { exact: true }).fill("bo");
  await bench.keyboard.press("Enter");
  await stage.getByText("bo counts 0").waitFor();
  await stage.getByRole("button", { name: "Open Fault" }).waitFor();
  assert.deepEqual(await callers(stage), ["bo", "bo", "bo", 404]);
  await opensTab(stage, "bo");
  await inNewTab(bench.getByRole("link", { name: "Open in a tab of its own" }), "bo");
  await bench.getByRole("link", { name: "pay" }).first().click();
  await bench.getByLabel("amount").fill("7");
  await bench.getByRole("button", { name: "Run" }).click();
  await seeCards(bench.frameLocator('iframe[title="Cards"]'), 7);
  await seeCards(page, 7);

  await fetch(stopper);
  await see("The server has stopped");
});
