// Times Node's own SHA-256 and HMAC: node hashes.mjs BYTES RUNS
import { createHash, createHmac } from 'node:crypto';

const [bytes, runs] = process.argv.slice(2).map(Number);
const data = new Uint8Array(bytes).fill(7);
const times = [() => createHash('sha256'), () => createHmac('sha256', new Uint8Array(64))].map((create) =>
  Array.from({ length: runs }, () => {
    const start = process.hrtime.bigint();
    create().update(data).digest();
    return Number(process.hrtime.bigint() - start);
  }),
);
console.log(JSON.stringify(times));
