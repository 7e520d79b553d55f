// https://w3c.github.io/webcrypto/#rsassa-pkcs1 and #rsa-pss

import { numberToVarBytesBE } from "@noble/curves/utils.js";
import { rsa } from "../rsa.ts";
import { hashOf, type Named } from "../subtle.ts";
import { required } from "./add.ts";
import { addSignatureAlgorithm } from "./signature.ts";

function addRsa(name: string, jwkPrefix: string, saltLengthOf?: (algorithm: Named) => number): void {
  addSignatureAlgorithm({
    name,
    family: rsa,
    readOptions: (algorithm) => ({ hash: { name: hashOf(algorithm) } }),
    describe: ({ details }) => ({ modulusLength: details.modulusLength, publicExponent: numberToVarBytesBE(details.publicExponent!) }),
    jwkAlgorithms: ({ hash }) => [hash!.name.replace("SHA-", jwkPrefix)],
    exportsAlg: true,
    scheme: (algorithm, key) => ({ hash: hashOf(key.algorithm), saltLength: saltLengthOf?.(algorithm) }),
  });
}

addRsa("RSASSA-PKCS1-v1_5", "RS");
addRsa("RSA-PSS", "PS", (algorithm) => {
  const saltLength = Math.trunc(Number(required(algorithm, "saltLength")));
  if (!(saltLength >= 0 && saltLength < 2 ** 32)) throw new TypeError("RSA-PSS's saltLength must be a number of bytes");
  return saltLength;
});
