// Times calls in @extism/extism's worker, with the host's 8 MB arena: node js-sdk.mjs CALLS.json RUNS
import { readFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { createPlugin } from '@extism/extism';

const calls = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const runs = Number(process.argv[3]);

// Every host function is a stand-in that answers as a read of a 200-byte file does.
const reply = `{"ok":true}\n${'x'.repeat(200)}`;
const answerAtOnce = (context) => context.store(reply);
const answerLater = async (context) => (await setImmediate(), context.store(reply));

async function open({ module: path, export: name, input, want, synchronous }) {
  const standIn = synchronous ? answerAtOnce : answerLater;
  const module = new WebAssembly.Module(readFileSync(path));
  const wanted = WebAssembly.Module.imports(module).filter((entry) => entry.module === 'extism:host/user');
  const functions = { 'extism:host/user': Object.fromEntries(wanted.map((entry) => [entry.name, standIn])) };
  const options = { useWasi: true, runInWorker: true, memory: { maxPages: 128 }, functions };
  const plugin = await createPlugin({ wasm: [{ module }] }, options);
  const bytes = new TextEncoder().encode(input);
  return async () => {
    await plugin.reset();
    const start = process.hrtime.bigint();
    const output = await plugin.call(name, bytes);
    const elapsed = Number(process.hrtime.bigint() - start);
    if (!output.text().includes(want)) throw new Error(`${path} answered ${output.text().slice(0, 200)}`);
    return elapsed;
  };
}

const timers = await Promise.all(calls.map(open));
const times = timers.map(() => []);
for (const time of timers) await time(); // not counted
for (let run = 0; run < runs; run++) {
  for (const [index, time] of timers.entries()) times[index].push(await time());
}
// The workers would keep Node alive.
process.stdout.write(JSON.stringify(times), () => process.exit(0));
