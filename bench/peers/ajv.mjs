// Compiles every tool schema of a package with AJV, as the host does: node ajv.mjs DIR
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';

const folder = join(process.argv[2], 'tools');
const ajv = new Ajv({ strict: false });
for (const name of readdirSync(folder)) {
  ajv.compile(JSON.parse(readFileSync(join(folder, name), 'utf8')));
}
