import { bytes, checkAsync } from "../harness.js";

const { subtle } = crypto;
const hmacKey = (hash, length, usages = ["sign", "verify"]) => subtle.importKey("raw", bytes(length), { name: "HMAC", hash }, true, usages);
const baseKey = (name) => subtle.importKey("raw", bytes(9), name, false, ["deriveBits", "deriveKey"]);
const jwkOf = async (key) => Object.entries(await subtle.exportKey("jwk", key)).sort();

async function sign(hash, keyLength, length) {
  const [key, data] = [await hmacKey(hash, keyLength), bytes(length)];
  const signature = await subtle.sign("HMAC", key, data);
  const verdicts = [signature, signature.slice(1), bytes(signature.byteLength)].map((tried) => subtle.verify({ name: "hmac" }, key, tried, data));
  return [signature, await Promise.all(verdicts), key.algorithm.hash, key.algorithm.length, key.type, key instanceof CryptoKey];
}

const pbkdf2 = async (hash, iterations, bits) => subtle.deriveBits({ name: "PBKDF2", hash, salt: bytes(8), iterations }, await baseKey("PBKDF2"), bits);
const hkdf = async (hash, salt, bits) => subtle.deriveBits({ name: "HKDF", hash, salt: bytes(salt), info: bytes(3) }, await baseKey("HKDF"), bits);
const fromJwk = async (change) => jwkOf(await subtle.importKey("jwk", { kty: "oct", k: "-_8A", ...change }, { name: "HMAC", hash: "SHA-256" }, true, ["sign"]));

export async function finish() {
  for (const hash of ["SHA-1", "SHA-256", "SHA-384", "SHA-512"]) {
    for (const keyLength of [1, 64, 65, 128, 129]) await checkAsync(sign, hash, keyLength, keyLength * 3 - 3);
    for (const [iterations, bits] of [[1, 8], [2, 256], [20, 1200], [0, 8], [1, 7]]) await checkAsync(pbkdf2, hash, iterations, bits);
    for (const [salt, bits] of [[0, 8], [200, 1200], [1, 256 * 512]]) await checkAsync(hkdf, hash, salt, bits);
    await checkAsync(async () => (await subtle.exportKey("raw", await subtle.generateKey({ name: "HMAC", hash, length: 264 }, true, ["sign"]))).byteLength);
  }
  for (const change of [{}, { alg: "HS256", use: "sig" }, { alg: "HS512" }, { kty: "RSA" }, { ext: false }, { use: "enc" }, { key_ops: ["verify"] }]) {
    await checkAsync(fromJwk, change);
  }
  await checkAsync(async function deriveKey() {
    const algorithm = { name: "HKDF", hash: "SHA-256", salt: bytes(4), info: bytes(0) };
    return jwkOf(await subtle.deriveKey(algorithm, await baseKey("HKDF"), { name: "HMAC", hash: "SHA-256", length: 512 }, true, ["sign"]));
  });
  await checkAsync(async function keepsACopy() {
    const secret = Buffer.from("abc");
    const key = await subtle.importKey("raw", secret, { name: "HMAC", hash: "SHA-1" }, true, ["sign"]);
    new Uint8Array(await subtle.exportKey("raw", key)).fill(1);
    secret.fill(0);
    return subtle.exportKey("raw", key);
  });
  for (const refused of [
    () => hmacKey("SHA-256", 0),
    () => hmacKey("MD5", 1),
    () => hmacKey(undefined, 1),
    () => hmacKey("SHA-256", 1, []),
    () => hmacKey("SHA-256", 1, ["encrypt"]),
    () => subtle.importKey("raw", bytes(1), "HKDF", true, ["deriveBits"]),
    () => subtle.sign("HMAC", {}, bytes(1)),
    async () => subtle.sign("HMAC", await hmacKey("SHA-256", 1, ["verify"]), bytes(1)),
    async () => subtle.sign("HMAC", await baseKey("HKDF"), bytes(1)),
  ]) {
    await checkAsync(refused);
  }
}
