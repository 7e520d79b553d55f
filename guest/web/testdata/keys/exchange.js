// Makes and checks signatures and ciphertexts, with both interfaces, for others to check and make. The test defines KEYS and CASES.

import { constants, createCipheriv, createDecipheriv, createPrivateKey, createPublicKey, sign, verify } from "node:crypto";

const { subtle } = crypto;
const fromBase64 = (text) => Buffer.from(text, "base64");
const message = () => Buffer.from(MESSAGE);

function signers({ Name: name, Key, Hash: hash }) {
  const algorithm = { name, hash, namedCurve: Key, saltLength: 20 };
  const options = name === "RSA-PSS" ? { padding: constants.RSA_PKCS1_PSS_PADDING, saltLength: 20 } : { dsaEncoding: "ieee-p1363" };
  const digest = hash ? hash.replace("-", "") : null;
  const webKey = (format, key, usage) => subtle.importKey(format, key.export({ type: format, format: "der" }), algorithm, false, [usage]);
  const { pkcs8, spki } = KEYS[Key];
  return [
    { make: () => sign(digest, message(), { key: pkcs8, ...options }), accepts: (made) => verify(digest, message(), { key: spki, ...options }, made) },
    {
      make: async () => subtle.sign(algorithm, await webKey("pkcs8", createPrivateKey(pkcs8), "sign"), message()),
      accepts: async (made) => subtle.verify(algorithm, await webKey("spki", createPublicKey(spki), "verify"), made, message()),
    },
  ];
}

function ciphers({ Name: name, Secret, IV }) {
  const [secret, iv, additionalData] = [fromBase64(Secret), fromBase64(IV), Buffer.from("header")];
  const isGcm = name === "AES-GCM";
  const nodeName = name.replace("-", `-${secret.length * 8}-`);
  const web = async (method, data) => subtle[method]({ name, iv, additionalData }, await subtle.importKey("raw", secret, name, false, [method]), data);
  return [
    {
      make() {
        const cipher = createCipheriv(nodeName, secret, iv);
        if (isGcm) cipher.setAAD(additionalData);
        return Buffer.concat([cipher.update(message()), cipher.final(), ...(isGcm ? [cipher.getAuthTag()] : [])]);
      },
      accepts(made) {
        const cipher = createDecipheriv(nodeName, secret, iv);
        if (isGcm) cipher.setAAD(additionalData).setAuthTag(made.subarray(-16));
        return message().equals(Buffer.concat([cipher.update(isGcm ? made.subarray(0, -16) : made), cipher.final()]));
      },
    },
    { make: () => web("encrypt", message()), accepts: async (made) => message().equals(Buffer.from(await web("decrypt", made))) },
  ];
}

const waysOf = (each) => (each.Name.startsWith("AES-") ? ciphers(each) : signers(each));

/** Prints a line for each case, with what each interface makes. */
export async function make() {
  for (const each of CASES) console.log((await Promise.all(waysOf(each).map(async (way) => Buffer.from(await way.make()).toString("base64")))).join(" "));
}

/** Prints a line for each case: whether each interface accepts all that others made, and whether it accepts one with a bit changed. */
export async function check() {
  for (const each of CASES) {
    const made = each.Made.map(fromBase64);
    const tampered = made[0].map((byte, index) => byte ^ (index === made[0].length - 1));
    const verdicts = [];
    for (const way of waysOf(each)) {
      const accepts = (bytes) => Promise.resolve(bytes).then(way.accepts).catch(() => false);
      verdicts.push((await Promise.all(made.map(accepts))).every(Boolean), await accepts(tampered));
    }
    console.log(each.Name, each.Key, each.Hash, verdicts.join());
  }
}
