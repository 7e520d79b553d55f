// Calls the lab's echo many times on one instance of js-sdk in worker mode, with an 8 MB arena.
// It throws at a wrong answer, and prints how many bytes the process grew by once it had settled.
import { readFileSync } from "node:fs";
import createPlugin from "@extism/extism";

const [calls, ...functionNames] = process.argv.slice(2);
const unused = (name) => [name, () => Promise.reject(new Error(`${name} was called`))];
const plugin = await createPlugin(
  { wasm: [{ data: new Uint8Array(readFileSync(0)) }] },
  { useWasi: true, runInWorker: true, memory: { maxPages: 128 }, functions: { "extism:host/user": Object.fromEntries(functionNames.map(unused)) } },
);

async function want(experiment, input, text) {
  const output = await plugin.call("handleTool", JSON.stringify({ tool: "lab", args: { do: experiment, with: input }, session: {} }));
  if (output.json().content[0].text !== text) throw new Error(`${experiment} with ${input} gives ${output.text()}`);
}

let settled;
for (let i = 0; i < calls; i++) {
  await want("echo", i, `${i}`);
  // js-sdk never reuses a freed block's number, copies the whole list at each call, and cannot
  // address a block past the 32,767th. Only the host can clear the list; the instance stays.
  if (i % 20 === 0) await plugin.reset();
  if (i === calls / 5) settled = process.memoryUsage.rss();
}
await want("counts", 0, `[1,${Number(calls) + 1}]`);
console.log(process.memoryUsage.rss() - settled);
await plugin.close();
