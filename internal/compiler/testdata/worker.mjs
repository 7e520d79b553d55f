// Runs a module as the real host does: js-sdk, in worker mode, with an 8 MB arena.
// Reads {module, url, calls: [{export, input, times}]} and prints each call's last answer.
import { readFileSync } from "node:fs";
import createPlugin from "@extism/extism";

const { module, url, calls } = JSON.parse(readFileSync(0, "utf8"));
const quiet = () => {};
const plugin = await createPlugin(
  { wasm: [{ data: new Uint8Array(readFileSync(module)) }] },
  {
    useWasi: true,
    runInWorker: true,
    memory: { maxPages: 128 },
    config: { colour: "teal", url },
    allowedHosts: ["127.0.0.1"],
    logger: { trace: quiet, debug: quiet, info: quiet, warn: quiet, error: quiet },
    functions: {
      "extism:host/user": {
        shout: (host, text) => host.store((host.read(text)?.text() ?? "").toUpperCase()),
        sum: (_, a, b, c, d) => a + Number(b) + c + d,
        halve: (_, x) => x / 2,
        negate: (_, x) => BigInt.asUintN(64, -x),
        ignore: quiet,
      },
      "maths/integers": { successor: (_, x) => x + 1 },
    },
  },
);

async function call(name, input) {
  try {
    return { output: (await plugin.call(name, input ?? undefined))?.text() ?? "" };
  } catch (error) {
    return { error: error.message.replace("Plugin-originated error: ", "") };
  }
}

const answers = [];
for (const { export: name, input, times } of calls) {
  if (name === "reset") {
    answers.push({ output: String(await plugin.reset()) });
    continue;
  }
  const first = await call(name, input);
  let last = first;
  for (let i = 1; i < times && last.output === first.output && last.error === first.error; i++) last = await call(name, input);
  answers.push(last);
}
await plugin.close();
console.log(JSON.stringify(answers));
