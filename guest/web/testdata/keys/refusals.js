// What Node does, and the sandbox refuses by name.

import { constants, createCipheriv, createPrivateKey, createPublicKey, createSign, generateKeyPairSync, sign, verify } from "node:crypto";

export async function finish() {
  const { subtle } = crypto;
  const data = new Uint8Array(16);
  for (const action of [
    () => generateKeyPairSync("rsa", { modulusLength: 2048 }),
    () => subtle.generateKey({ name: "RSA-PSS", hash: "SHA-256", modulusLength: 2048, publicExponent: Uint8Array.of(1, 0, 1) }, true, ["sign"]),
    () => generateKeyPairSync("x25519"),
    () => subtle.generateKey({ name: "ECDSA", namedCurve: "P-521" }, true, ["sign"]),
    () => subtle.importKey("spki", data, { name: "RSA-OAEP", hash: "SHA-256" }, true, ["encrypt"]),
    () => createPrivateKey(KEYS.rsa.pkcs8.replaceAll("PRIVATE", "ENCRYPTED PRIVATE")),
    () => createPrivateKey(KEYS.rsa.pkcs8).export({ type: "pkcs8", format: "pem", cipher: "aes-256-cbc", passphrase: "a" }),
    () => createPrivateKey(KEYS.rsa.pkcs8.replaceAll("\n", "\\n")),
    () => createSign("sha3-256"),
    () => sign("sha256", data, { key: KEYS.rsa.pkcs8, padding: constants.RSA_NO_PADDING }),
    () => sign(null, data, { key: KEYS.ed25519.pkcs8, context: data }),
    () => createCipheriv("aes-128-ctr", data, data),
    () => createCipheriv("aes-128-gcm", data, "short"),
    () => createCipheriv("aes-128-gcm", data, data).pipe(),
    // A library may take a key that it cannot read for an HMAC secret, so this one is refused only when it is used.
    () => console.log(createPublicKey(KEYS["P-521"].spki).type),
    () => verify("sha512", data, KEYS["P-521"].spki, data),
  ]) {
    try {
      await action();
    } catch (error) {
      console.log(error.message);
    }
  }
}
