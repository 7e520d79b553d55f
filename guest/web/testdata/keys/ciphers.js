// AES in pieces, with its options and errors.

import { createCipheriv, createDecipheriv, createSecretKey } from "node:crypto";
import { bytes, check, checkAsync, checkMany, pick, several, below } from "../harness.js";

const { subtle } = crypto;
const [key, iv] = [bytes(16), bytes(16)];
const hex = (part) => (typeof part === "string" ? part : part.toString("hex"));

/** Gives what each call returns, both ways. */
function inPieces(name, isPadded, encoding, pieces) {
  const cipher = createCipheriv(name, createSecretKey(key), iv).setAutoPadding(isPadded);
  const sealed = [...pieces.map((piece) => cipher.update(piece, "utf8", encoding)), cipher.final(encoding)];
  const decipher = createDecipheriv(name, key, iv).setAutoPadding(isPadded);
  if (name.endsWith("gcm")) decipher.setAuthTag(cipher.getAuthTag());
  return [sealed.map(hex), ...sealed.map((piece) => decipher.update(piece, encoding, "utf8")), decipher.final("utf8")];
}

checkMany(60, inPieces, () => [
  pick(["aes-128-gcm", "aes-128-cbc", "aes128"]),
  below(4) > 0,
  pick([undefined, "hex", "base64", "base64url", "latin1"]),
  several(4, () => pick(["", "a", "語😀", "sixteen letters!", "é".repeat(20)])),
]);

function codeOf(action) {
  try {
    return hex(action());
  } catch (error) {
    return [error.name, error.code];
  }
}

const finished = (cipher) => (cipher.final(), cipher);
const gcm = (create, options) => create("aes-128-gcm", key, iv, options);
const unpad = (input, decipher = createDecipheriv("aes-128-cbc", key, iv)) => (decipher.update(input), decipher.final());
const shortTag = () => finished(gcm(createCipheriv, { authTagLength: 12 }).setAAD(iv).setAAD(key)).getAuthTag();
[
  () => unpad(createCipheriv("aes-128-cbc", key, iv).update(Buffer.alloc(16, 17))),
  () => unpad(createCipheriv("aes-128-cbc", key, iv).update(Buffer.alloc(16, 2).fill(1, 0, 15))),
  () => unpad(bytes(17)),
  () => unpad(bytes(0)),
  () => createCipheriv("aes-256-cbc", key, iv),
  () => createCipheriv("aes-128-cbc", key, bytes(12)),
  () => createCipheriv("aes-128-gcm", key, null),
  () => createCipheriv("aes-128-none", key, iv),
  shortTag,
  () => gcm(createDecipheriv, { authTagLength: 12 }).setAAD(Buffer.concat([iv, key])).setAuthTag(shortTag()).final(),
  () => gcm(createDecipheriv, { authTagLength: 12 }).setAuthTag(shortTag()).final(),
  () => gcm(createDecipheriv, { authTagLength: 16 }).setAuthTag(shortTag()),
  () => gcm(createDecipheriv).setAuthTag(bytes(0)),
  () => gcm(createDecipheriv).final(),
  () => gcm(createCipheriv, { authTagLength: 5 }),
  () => gcm(createCipheriv).getAuthTag(),
  () => finished(gcm(createCipheriv)).update("a"),
  () => finished(gcm(createCipheriv)).final(),
].forEach((action, index) => check(() => codeOf(action), index));

const usages = ["encrypt", "decrypt", "wrapKey", "unwrapKey"];
const jwkOf = async (made) => Object.entries(await subtle.exportKey("jwk", made)).sort();

async function web(name) {
  const made = await subtle.importKey("raw", key, name, true, usages);
  const base = await subtle.importKey("raw", key, "PBKDF2", false, ["deriveKey"]);
  const sealed = await subtle.encrypt({ name, iv }, made, bytes(20));
  for (const [index, action] of [
    () => [made.algorithm, sealed],
    () => jwkOf(made),
    async () => jwkOf(await subtle.importKey("jwk", await subtle.exportKey("jwk", made), name, true, ["decrypt"])),
    async () => subtle.importKey("jwk", { ...(await subtle.exportKey("jwk", made)), alg: "A256GCM" }, name, true, ["decrypt"]),
    async () => jwkOf(await subtle.deriveKey({ name: "PBKDF2", hash: "SHA-256", salt: iv, iterations: 2 }, base, { name, length: 256 }, true, ["encrypt"])),
    async () => (await subtle.exportKey("raw", await subtle.generateKey({ name, length: 192 }, true, usages))).byteLength,
    async () => jwkOf(await subtle.unwrapKey("jwk", await subtle.wrapKey("jwk", made, made, { name, iv }), made, { name, iv }, name, true, ["encrypt"])),
    () => subtle.wrapKey("raw", made, made, { name, iv }),
    () => subtle.generateKey({ name, length: 100 }, true, usages),
    () => subtle.importKey("raw", bytes(15), name, true, usages),
    () => subtle.importKey("raw", key, name, true, ["sign"]),
    () => subtle.encrypt({ name }, made, key),
    () => subtle.encrypt({ name, iv: bytes(0) }, made, key),
    () => subtle.encrypt({ name, iv }, base, key),
    () => subtle.encrypt({ name, iv, tagLength: 40 }, made, key),
    ...[0, 3, 16, 31].map((length) => () => subtle.decrypt({ name, iv }, made, sealed.slice(0, length))),
    ...[0, 3, 16].map((length) => () => subtle.decrypt({ name, iv, tagLength: 32 }, made, sealed.slice(0, length))),
    () => subtle.decrypt({ name, iv, tagLength: 96 }, made, sealed.slice(0, 32)),
    () => subtle.encrypt({ name, iv, tagLength: 96, additionalData: key }, made, bytes(0)),
  ].entries()) {
    await checkAsync(action, name, index);
  }
}

export async function finish() {
  await web("AES-GCM");
  await web("AES-CBC");
}
