// Drives a server with the official client: node client.mjs stdio|http legacy|PROTOCOL-VERSION BINARY DIR
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [kind, era, binary, dir] = process.argv.slice(2);
const flags = ["--user", "ada", "--timeout", "1h"];
const patience = { timeout: 300_000 };
let log = "";
process.on("exit", (status) => status && console.error(log));

async function until(what, holds) {
  for (const giveUp = Date.now() + patience.timeout; !(await holds()); await sleep(20)) assert.ok(Date.now() < giveUp, `never: ${what}`);
}

function write(name, text) {
  mkdirSync(dirname(join(dir, name)), { recursive: true });
  writeFileSync(join(dir, name), text);
}

let dev, address;
if (kind === "http") {
  dev = spawn(binary, ["dev", dir, "--port", "0", ...flags]);
  process.on("exit", () => dev.kill());
  dev.stderr.on("data", (text) => (log += text));
  address = new URL("/mcp", /http\S+/.exec(await once(dev.stdout, "data"))[0]);
}

async function connect(features) {
  const notices = [];
  const noting = (name) => ({ autoRefresh: false, debounceMs: 0, onChanged: () => notices.push(name) });
  const client = new Client({ name: "test", version: "1" }, {
    versionNegotiation: { mode: era === "legacy" ? era : { pin: era }, probe: { timeoutMs: patience.timeout } },
    listChanged: { tools: noting("tools"), prompts: noting("prompts"), resources: noting("resources") },
  });
  const transport = dev
    ? new StreamableHTTPClientTransport(address, { requestInit: { headers: features ? { "X-Neuralis-Features": features } : {} } })
    : new StdioClientTransport({ command: binary, args: ["mcp", dir, ...flags, ...(features ? ["--feature", features] : [])], env: process.env, stderr: "pipe" });
  transport.stderr?.on("data", (text) => (log += text));
  await client.connect(transport, patience);
  const names = async () => [(await client.listTools()).tools, (await client.listPrompts()).prompts, (await client.listResources()).resources]
    .map((list) => list.map(({ name }) => name));
  return { client, notices, names };
}

const stranger = await connect("other.feature");
assert.deepEqual(await stranger.names(), [["who"], ["plan", "review"], ["docs/guide.md", "rules/tone.md", "skills/plan/SKILL.md", "skills/plan/assets/dot.png"]]);
await assert.rejects(stranger.client.callTool({ name: "erase" }), /unknown tool/);
await assert.rejects(stranger.client.getPrompt({ name: "audit" }), /unknown prompt/);
await assert.rejects(stranger.client.readResource({ uri: "neuralis://packages/@acme/demo/skills/audit/steps.txt" }), /not found/i);
await stranger.client.close();

const { client, notices, names } = await connect();
const who = (args = {}, options = patience) => client.callTool({ name: "who", arguments: args }, options);
const said = async (args) => (await who(args)).content[0].text;
assert.equal(client.getInstructions(), "@acme/demo: Shows how.\n");

const [erase, listed] = (await client.listTools()).tools;
assert.deepEqual(erase.annotations, { readOnlyHint: false, idempotentHint: true, destructiveHint: true, title: "Erase" });
assert.deepEqual(listed.annotations, { readOnlyHint: true, idempotentHint: false, destructiveHint: false });
assert.deepEqual(Object.keys(listed.inputSchema.properties), ["text"]);
assert.equal(listed.inputSchema["x-neuralis"], undefined);

assert.equal(await said({ text: "é" }), "ada|é|v1");
assert.equal((await who({ text: 1 })).isError, true);
const odd = await client.callTool({ name: "erase" });
assert.deepEqual(odd.content.map(({ text }) => text), ['"bare"', '{"type":"image"}']);
assert.deepEqual(odd.structuredContent, { result: [1] });

const prompt = await client.getPrompt({ name: "review", arguments: { arguments: "a.ts $ARGUMENTS" } });
assert.equal(prompt.messages[0].content.text, "Review a.ts $ARGUMENTS now.");
const image = /neuralis:\S+/.exec((await client.getPrompt({ name: "plan" })).messages[1].content.text)[0];
assert.equal((await client.readResource({ uri: image })).contents[0].blob, readFileSync(join(dir, "skills/plan/assets/dot.png"), "base64"));
const guide = async () => (await client.readResource({ uri: "neuralis://packages/@acme/demo/docs/guide.md" })).contents[0].text;
assert.match(await guide(), /Read me/);

// The call would spin for an hour, and the next one has to wait for it.
const complaints = [];
client.onerror = ({ message }) => complaints.push(message);
const cancel = new AbortController();
const spinning = assert.rejects(who({ text: "spin" }, { signal: cancel.signal }));
await until("the call begins", () => log.includes("spinning"));
cancel.abort();
await spinning;
assert.equal(await said(), "ada||v1");
assert.deepEqual(notices, []);
if (!dev) assert.deepEqual(complaints, []); // such as a response to the cancelled call

const source = readFileSync(join(dir, "src/tools/who.ts"), "utf8");
write("src/tools/who.ts", "export default =");
await until("the build fails", () => log.includes("build/syntax"));
assert.equal(await said(), "ada||v1");

// Markdown still arrives, also while a schema is broken.
write("tools/erase.json", "{");
await until("the schema is refused", () => log.includes("json/syntax"));
write("skills/late/SKILL.md", "---\nname: late\ndescription: Comes later.\n---\nHello.\n");
await until("notices of a new skill", () => notices.includes("prompts") && notices.includes("resources"));
assert.deepEqual((await names()).slice(0, 2), [["erase", "who"], ["audit", "late", "plan", "review"]]);
assert.ok(!notices.includes("tools"));

rmSync(join(dir, "tools/erase.json"));
rmSync(join(dir, "src/tools/erase.ts"));
write("docs/guide.md", "---\nid: guide\ndescription: A guide.\n---\nChanged.\n");
write("src/tools/who.ts", source.replace("v1", "v2"));
await until("a notice of the tools", () => notices.includes("tools"));
assert.deepEqual((await names())[0], ["who"]);
await until("the edits arrive", async () => (await said()) === "ada||v2" && /Changed/.test(await guide()));

if (dev) {
  const refused = await fetch(address, { method: "POST", headers: { Origin: "http://example.test" } });
  assert.equal(refused.status, 403);
  dev.kill("SIGINT");
  assert.deepEqual(await once(dev, "exit", { signal: AbortSignal.timeout(patience.timeout) }), [0, null]);
}
await client.close();
