// Times calls in @extism/extism's worker, with the host's 8 MB arena: node js-sdk.mjs CALLS.json RUNS
import { readFileSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { createPlugin } from '@extism/extism';

const calls = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const runs = Number(process.argv[3]);

// Every host function is a stand-in for a read of a 200-byte file.
const file = join(dirname(process.argv[2]), 'note.txt');
const note = 'x'.repeat(200);
writeFileSync(file, note);
const readNote = async (context) => context.store(`{"ok":true}\n${await readFile(file, 'utf8')}`);
const recallNote = async (context) => context.store(`{"ok":true}\n${note}`);

function start(path, standIn) {
  const module = new WebAssembly.Module(readFileSync(path));
  const wanted = WebAssembly.Module.imports(module).filter((entry) => entry.module === 'extism:host/user');
  const functions = { 'extism:host/user': Object.fromEntries(wanted.map((entry) => [entry.name, standIn])) };
  return createPlugin({ wasm: [{ module }] }, { useWasi: true, runInWorker: true, memory: { maxPages: 128 }, functions });
}

/** The calls of one module share an instance. */
const plugins = {};

async function open({ module: path, export: name, input, want, fromMemory }) {
  const plugin = await (plugins[[path, fromMemory]] ??= start(path, fromMemory ? recallNote : readNote));
  const bytes = new TextEncoder().encode(input);
  return async () => {
    await plugin.reset();
    const before = process.hrtime.bigint();
    const output = await plugin.call(name, bytes);
    const elapsed = Number(process.hrtime.bigint() - before);
    if (!output.text().includes(want)) throw new Error(`${path} answered ${output.text().slice(0, 200)}, without ${want.slice(0, 200)}`);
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
