// tsc fails if a line after @ts-expect-error has no error.
import assert from "node:assert/strict";
import { createCipheriv, createHmac, createPrivateKey, createSign, generateKeyPairSync, type KeyObject, timingSafeEqual } from "node:crypto";
import EventEmitter, { once } from "node:events";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import { createGzip, gzip, gzipSync } from "node:zlib";
import path, { join } from "path";
// @ts-expect-error -- there is no key agreement
export { createECDH } from "node:crypto";
// @ts-expect-error -- there is no file system
export { readFile } from "node:fs";

class Bus extends EventEmitter {}

export async function useKeys(pem: string, jwk: JsonWebKey): Promise<string[]> {
  const pair: CryptoKeyPair = await crypto.subtle.generateKey({ name: "ECDSA", namedCurve: "P-256" }, true, ["sign"]);
  const exported: JsonWebKey = await crypto.subtle.exportKey("jwk", pair.publicKey);
  const key = await crypto.subtle.importKey("jwk", { ...jwk, ...exported }, "AES-GCM", false, ["encrypt"]);
  await crypto.subtle.encrypt({ name: "AES-GCM", iv: new Uint8Array(12) }, key, Buffer.from("a"));
  return [
    createSign("sha256").update("a").sign(pem, "base64"),
    createPrivateKey(pem).export({ type: "pkcs8", format: "pem" }),
    createCipheriv("aes-256-gcm", key, "iv").update("a", "utf8", "hex"),
    generateKeyPairSync("ed25519", { publicKeyEncoding: { type: "spki", format: "pem" } }).publicKey,
  ];
}

export async function useModules(name: string | undefined, secret: KeyObject): Promise<Buffer> {
  assert(name);
  assert.deepEqual(join(name, path.sep), "a/");
  await assert.rejects(once(new Bus(), "ready"), { name: "AbortError" });
  await pipeline(Readable.from(["a"]), createGzip());
  const key: CryptoKey = await crypto.subtle.importKey("raw", gzipSync("a"), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  timingSafeEqual(await crypto.subtle.sign("HMAC", key, Buffer.from("a")), createHmac("sha256", secret).update("a").digest());
  // @ts-expect-error -- a cipher needs an IV
  await crypto.subtle.encrypt("AES-GCM", key, Buffer.from("a"));
  // @ts-expect-error -- a path is a string
  join(1);
  return promisify(gzip)(process.cwd());
}
