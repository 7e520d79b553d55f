// The work that `-only globals` times. Each returns a short answer, which must be the one that Node gives.
import { createCipheriv, createHash, createHmac, pbkdf2Sync, webcrypto as crypto } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';

/** Makes an input in the run that is not counted. */
function lazy(make) {
  let made;
  return () => (made ??= make());
}

function repeat(count, work) {
  let last;
  for (let index = 0; index < count; index++) last = work(index);
  return last;
}

async function repeatAsync(count, work) {
  let last;
  for (let index = 0; index < count; index++) last = await work(index);
  return last;
}

const ends = (text) => `${text.length} ${encodeURIComponent(text.slice(-8))}`;
const line = 'The quick brown fox, number 42, jumps over <the> lazy dog at ann@example.com.\n';
const fill = (piece, length) => Buffer.alloc(length, piece).toString();
const ascii = lazy(() => fill(line, 1e6));
const mixed = lazy(() => fill('Grüße aus Köln, 世界, and a 🙂 to you\n', 1e6));
const page = lazy(() => fill(line, 5e4));
const bytes = lazy(() => Buffer.from(ascii()));
const mixedBytes = lazy(() => Buffer.from(mixed()));
const noise = lazy(() => Buffer.alloc(1e6, createHash('sha512').digest()));
const encoded = (encoding) => lazy(() => noise().toString(encoding));
const [base64, base64url, hex, latin1] = ['base64', 'base64url', 'hex', 'latin1'].map(encoded);
const records = lazy(() => Array.from({ length: 2000 }, (_, id) => ({ id, name: `item ${(id * 7919) % 2000}`, tags: ['a', 'b'], owner: { active: true } })));
const json = lazy(() => JSON.stringify(records()));
const gzipped = lazy(() => gzipSync(page()));
const hmacKey = lazy(() => crypto.subtle.importKey('raw', Buffer.from('key'), { name: 'HMAC', hash: 'SHA-256' }, false, ['sign']));

export const works = {
  'SHA-256 of 1 MB': async () => Buffer.from(await crypto.subtle.digest('SHA-256', bytes())).toString('hex'),
  'SHA-256 of 1 MB of text': () => createHash('sha256').update(ascii()).digest('hex'),
  'SHA-256 of 500 lines': () => repeat(500, (index) => createHash('sha256').update(line + index).digest('hex')),
  'SHA-1 of 1 MB': () => createHash('sha1').update(bytes()).digest('hex'),
  'SHA-512 of 1 MB': () => createHash('sha512').update(bytes()).digest('hex'),
  'MD5 of 50 KB': () => createHash('md5').update(page()).digest('hex'),
  'HMAC of 1 MB': async () => Buffer.from(await crypto.subtle.sign('HMAC', await hmacKey(), bytes())).toString('hex'),
  'HMAC of 1 MB of text': () => createHmac('sha256', 'key').update(ascii()).digest('hex'),
  'HMAC of 200 lines': () => repeat(200, (index) => createHmac('sha256', 'key').update(line + index).digest('hex')),
  'PBKDF2, 5,000 rounds': () => pbkdf2Sync('password', 'salt', 5000, 32, 'sha256').toString('hex'),
  'AES-GCM of 10 KB': () => ends(createCipheriv('aes-256-gcm', noise().subarray(0, 32), noise().subarray(0, 12)).update(bytes().subarray(0, 1e4)).toString('hex')),
  '`randomUUID`, 500 times': () => repeat(500, () => crypto.randomUUID()).length,
  '`getRandomValues`, 1 MB': () => repeat(16, () => crypto.getRandomValues(new Uint8Array(65536))).length,
  '`Math.random`, 20,000 times': () => repeat(20000, Math.random) < 1,
  'base64 of 1 MB, both ways': () => Buffer.from(noise().toString('base64'), 'base64').length,
  'base64 of 1 MB of text, both ways': () => ends(Buffer.from(Buffer.from(ascii()).toString('base64'), 'base64').toString()),
  'base64url of 1 MB, read': () => Buffer.from(base64url(), 'base64url').length,
  'hex of 1 MB, both ways': () => ends(Buffer.from(hex(), 'hex').toString('hex')),
  'Latin-1 of 1 MB, both ways': () => Buffer.from(latin1(), 'latin1').toString('latin1').length,
  '`btoa` of 1 MB of ASCII': () => ends(btoa(ascii())),
  '`btoa` of 1 MB of bytes': () => ends(btoa(latin1())),
  '`atob` of 1 MB of ASCII': ((text) => () => ends(atob(text())))(lazy(() => bytes().toString('base64'))),
  '`atob` of 1 MB of bytes': () => atob(base64()).length,
  '`btoa` and `atob` of 2,000 lines': () => repeat(2000, () => atob(btoa(line))).length,
  '`TextEncoder`, 1 MB of ASCII': () => new TextEncoder().encode(ascii()).length,
  '`TextEncoder`, 1 MB of other text': () => new TextEncoder().encode(mixed()).length,
  '`TextEncoder`, 2,000 lines': () => repeat(2000, () => new TextEncoder().encode(line)).length,
  '`TextDecoder`, 1 MB of ASCII': () => new TextDecoder().decode(bytes()).length,
  '`TextDecoder`, 1 MB of other text': () => new TextDecoder().decode(mixedBytes()).length,
  '`TextDecoder`, 1,000 lines': () => repeat(1000, () => new TextDecoder().decode(bytes().subarray(0, 80))).length,
  '`URL`, 200 times': () => repeat(200, (index) => new URL(`../items/${index}?q=a b&page=2#top`, 'https://api.example.com/v1/users/').href),
  '`URLSearchParams`, 200 times': () => repeat(200, (index) => `${new URLSearchParams(`q=caf%C3%A9+au+lait&page=${index}&to=https://example.com/`)}`),
  '`Headers` and `Response`, 200 times': () => repeatAsync(200, async () => (await new Response('{"a":1}', { headers: { 'Content-Type': 'application/json' } }).json()).a),
  '`JSON.parse`, 2,000 records': () => JSON.parse(json()).length,
  '`JSON.stringify`, 2,000 records': () => ends(JSON.stringify(records())),
  '`structuredClone`, 500 records': () => structuredClone(records().slice(0, 500)).length,
  '`sort`, 2,000 records': () => [...records()].sort((a, b) => (a.name < b.name ? -1 : 1))[5].name,
  '`push`, 50,000 times': () => ((list) => repeat(50000, (index) => list.push(index)))([]),
  'an array filled by index, 50,000 times': () => ((list) => repeat(50000, (index) => (list[index] = index)))([]),
  'gzip of 50 KB': () => gzipSync(page()).length > 0,
  'gunzip of 50 KB': () => gunzipSync(gzipped()).length,
  '`Intl`, 100 numbers and dates': () => repeat(100, (index) => `${(index * 1e4).toLocaleString('en-US')} ${new Date(index * 1e9).toLocaleDateString('en-US', { timeZone: 'UTC' })}`),
  '`Date`, 1,000 times': () => repeat(1000, (index) => new Date(new Date(index * 1e9).toISOString()).getTime()),
  'a pattern tests 5,000 lines': () => repeat(5000, () => /^The \w+/.test(line)),
  'a pattern captures in 2,000 lines': () => repeat(2000, () => /^(\w+) (\w+)/.exec(line))[2],
  'a pattern with choices captures in 2,000 lines': () => repeat(2000, () => /^(An|The) (\w+)/.exec(line))[2],
  'a pattern replaces in 50 KB': () => ends(page().replace(/\s+/g, '_')),
  'a pattern replaces in 50 KB, by a function': () => ends(page().replace(/[<>&]/g, (found) => `&#${found.charCodeAt(0)};`)),
  'a pattern finds all in 50 KB': () => page().match(/\w+/g).length + [...page().matchAll(/(\d+),/g)].length,
  'a pattern splits 50 KB': () => page().split(/\r?\n/).length,
  '`await`, 5,000 times': () => repeatAsync(5000, async (index) => index),
  '`Promise.all` of 2,000': async () => (await Promise.all(records().map(async ({ id }) => id))).length,
  '`setImmediate`, 200 times': () => repeatAsync(200, (index) => new Promise((resolve) => setImmediate(resolve, index))),
};
