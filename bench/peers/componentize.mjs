// Compiles an echo function with ComponentizeJS: node componentize.mjs OUT.wasm
import { writeFile } from 'node:fs/promises';
import { componentize } from '@bytecodealliance/componentize-js';

const { component } = await componentize('export function echo(text) { return text; }', {
  witWorld: 'package bench:echo; world echo { export echo: func(text: string) -> string; }',
});
await writeFile(process.argv[2], component);
