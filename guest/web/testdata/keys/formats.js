// Keys in and out, and the options and errors of signing. The test defines KEYS.

import { constants, createHmac, createPrivateKey, createPublicKey, createSecretKey, createSign, createVerify, generateKeyPair, KeyObject, sign, verify } from "node:crypto";
import { promisify } from "node:util";
import { bytes, check, checkAsync } from "../harness.js";

const { subtle } = crypto;
const data = bytes(40);
const sorted = (object) => Object.entries(object).sort();
const derOf = (pem) => Buffer.from(pem.replace(/-----.*-----/g, ""), "base64");
const describe = (key) => [key.type, key.asymmetricKeyType, key.asymmetricKeyDetails, key.symmetricKeySize, sorted(key.export({ format: "jwk" }))];
const each = (actions) => actions.forEach((action, index) => check(action, index));

function nodeKeys(name) {
  const { pkcs8, spki, traditional, certificate } = KEYS[name];
  const [secret, open] = [createPrivateKey(pkcs8), createPublicKey(spki)];
  for (const key of [secret, open]) {
    check(() => describe(key));
    for (const type of ["pkcs8", "spki", "pkcs1", "sec1", undefined]) {
      check(() => key.export({ type, format: "pem" }), name, type);
      check(() => createPublicKey({ key: key.export({ type, format: "der" }), type, format: "der" }).equals(open), name, type);
    }
  }
  each([
    () => createPrivateKey(traditional).equals(secret),
    () => createPublicKey(certificate).equals(open),
    () => createPrivateKey(Buffer.from(`\ufeff${pkcs8.replaceAll("\n", "\r\n")}`)).equals(secret),
    () => createPrivateKey(`Bag Attributes\n${certificate}${pkcs8.trim()}`).equals(secret),
    () => createPrivateKey({ key: secret.export({ format: "jwk" }), format: "jwk" }).equals(secret),
    () => createPublicKey({ key: secret.export({ format: "jwk" }), format: "jwk" }).equals(open),
    () => createPrivateKey({ key: derOf(pkcs8).toString("hex"), encoding: "hex", format: "der", type: "pkcs8" }).equals(secret),
    () => [createPublicKey(secret).equals(open), secret.equals(open), createSecretKey("").equals(open), secret instanceof KeyObject],
    () => createPrivateKey(spki),
    () => createPrivateKey({ key: open.export({ format: "jwk" }), format: "jwk" }),
    () => createPrivateKey({ key: derOf(pkcs8).subarray(0, -1), format: "der", type: "pkcs8" }),
    () => createPublicKey({ key: derOf(spki), format: "der" }),
    () => createPublicKey(spki.replace("\nM", "\nN")),
    () => createHmac("sha256", secret),
    () => sign(null, data, open),
    () => [data, bytes(3)].map((message) => verify(null, message, certificate, sign(null, data, secret))),
    () => [0, 7, 64, 256].map((length) => verify(null, data, open, new Uint8Array(length))),
    () => createVerify("RSA-SHA384").update("6162", "hex").verify(spki, createSign("sha384").update("a").update("b").sign(pkcs8, "base64"), "base64"),
  ]);
}

function options() {
  const { pkcs8, spki } = KEYS.rsa;
  const padding = constants.RSA_PKCS1_PSS_PADDING;
  const saltLengths = [undefined, 0, 32, constants.RSA_PSS_SALTLEN_DIGEST, 222, 223];
  for (const saltLength of saltLengths) {
    check(function salts() {
      const signature = sign("sha256", data, { key: pkcs8, padding, saltLength });
      return [verify("sha256", data, spki, signature), saltLengths.map((expected) => verify("sha256", data, { key: spki, padding, saltLength: expected }, signature))];
    }, saltLength);
  }
  const signer = createSign("sha1");
  signer.write("a");
  signer.end();
  const jwk = createPrivateKey(pkcs8).export({ format: "jwk" });
  each([
    () => signer.sign(pkcs8, "hex"),
    () => signer.sign(pkcs8, "hex"),
    () => sign(null, data, KEYS.ed25519.pkcs8).toString("hex"),
    () => createPrivateKey(`-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n${KEYS["P-256"].traditional}`).type,
    () => createPrivateKey({ key: { ...jwk, qi: undefined }, format: "jwk" }),
    () => createPublicKey({ key: { kty: "EC", crv: "P-256", x: "AQ", y: "AQ" }, format: "jwk" }),
    () => createPublicKey("a secret"),
    () => createPublicKey(undefined),
    () => sign("sha256", data, { key: KEYS["P-256"].pkcs8, dsaEncoding: "raw" }),
    () => verify("sha256", data, spki, "text"),
  ]);
}

async function webKeys(name, algorithm) {
  const { pkcs8, spki, traditional } = KEYS[name];
  const secret = await subtle.importKey("pkcs8", derOf(pkcs8), algorithm, true, ["sign"]);
  const open = await subtle.importKey("spki", derOf(spki), algorithm, true, ["verify"]);
  for (const key of [secret, open]) {
    check(() => [key.type, key.usages, sorted(key.algorithm), describe(KeyObject.from(key))]);
    for (const format of key === open && name !== "rsa" ? ["pkcs8", "spki", "raw"] : ["pkcs8", "spki"]) await checkAsync(() => subtle.exportKey(format, key), name, format);
    // Node's versions differ on Ed25519's "alg".
    await checkAsync(async () => sorted({ ...(await subtle.exportKey("jwk", key)), ...(name === "ed25519" && { alg: "" }) }));
  }
  const jwk = await subtle.exportKey("jwk", open);
  const signature = await subtle.sign(algorithm, secret, data);
  for (const change of [{}, { kty: "oct" }, { use: "enc" }, { key_ops: [] }, { ext: false }, { alg: name === "rsa" ? "RS512" : "ES512" }, { x: "AQ" }]) {
    await checkAsync(async () => subtle.verify(algorithm, await subtle.importKey("jwk", { ...jwk, ...change }, algorithm, true, ["verify"]), signature, data), change);
  }
  for (const [index, action] of [
    async () => subtle.exportKey("pkcs8", await subtle.importKey("jwk", await subtle.exportKey("jwk", secret), algorithm, true, ["sign"])),
    // Node 20 has its own name for this error.
    async () => subtle.exportKey("pkcs8", await subtle.importKey("pkcs8", derOf(pkcs8), algorithm, false, ["sign"])).catch(({ name }) => name.startsWith("InvalidAccess")),
    async () => (await subtle.importKey("spki", derOf(spki), algorithm, false, [])).usages,
    () => subtle.importKey("pkcs8", derOf(pkcs8), algorithm, true, []),
    () => subtle.importKey("spki", derOf(spki), algorithm, true, ["sign"]),
    () => subtle.importKey("pkcs8", derOf(spki), algorithm, true, ["sign"]),
    () => subtle.importKey("pkcs8", derOf(traditional ?? spki), algorithm, true, ["sign"]),
    () => subtle.importKey("spki", derOf(KEYS["P-384"].spki), algorithm, true, ["verify"]),
    () => subtle.sign(algorithm, open, data),
    () => subtle.sign("HMAC", secret, data),
    () => subtle.sign(algorithm.name, secret, data).then(() => "signed"),
    () => subtle.verify(algorithm, open, signature.slice(1), data),
  ].entries()) {
    await checkAsync(action, name, index);
  }
}

async function generated(algorithm, nodeType) {
  const { publicKey, privateKey } = await subtle.generateKey(algorithm, false, ["sign", "verify"]);
  const copy = await subtle.importKey("raw", await subtle.exportKey("raw", publicKey), algorithm, true, ["verify"]);
  const pair = await promisify(generateKeyPair)(nodeType, { namedCurve: "secp384r1", publicKeyEncoding: { type: "spki", format: "pem" } });
  return [
    [publicKey, privateKey].map((key) => [key.type, key.extractable, key.usages]),
    await subtle.verify(algorithm, copy, await subtle.sign(algorithm, privateKey, data), data),
    [pair.publicKey.length, verify(null, data, pair.publicKey, sign(null, data, pair.privateKey))],
  ];
}

export async function finish() {
  const ecdsa = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
  ["rsa", "P-256", "ed25519"].forEach(nodeKeys);
  options();
  await webKeys("rsa", { name: "RSASSA-PKCS1-v1_5", hash: "SHA-256" });
  await webKeys("rsa", { name: "RSA-PSS", hash: "SHA-384", saltLength: 48 });
  await webKeys("P-256", ecdsa);
  await webKeys("ed25519", { name: "Ed25519" });
  await checkAsync(generated, ecdsa, "ec");
  await checkAsync(generated, { name: "Ed25519" }, "ed25519");
}
