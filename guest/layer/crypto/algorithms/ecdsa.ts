// https://w3c.github.io/webcrypto/#ecdsa

import { DOMException } from "../../../web/dom-exception.ts";
import { ecdsa, readPoint } from "../ecdsa.ts";
import { hashOf } from "../subtle.ts";
import { required } from "./add.ts";
import { addSignatureAlgorithm } from "./signature.ts";

addSignatureAlgorithm({
  name: "ECDSA",
  family: ecdsa,
  readOptions(algorithm) {
    const namedCurve = required<string>(algorithm, "namedCurve");
    if (namedCurve === "P-256" || namedCurve === "P-384") return { namedCurve };
    throw new DOMException(`ECDSA has no curve "${namedCurve}" in the sandbox; it has P-256 and P-384`, "NotSupportedError");
  },
  describe(key, { namedCurve }) {
    const { crv } = key.toJwk();
    if (crv !== namedCurve) throw new DOMException(`the key is on ${crv}, not ${namedCurve}`, "DataError");
    return {};
  },
  readRaw: (bytes, { namedCurve }) => readPoint(namedCurve!, bytes),
  jwkAlgorithms: ({ namedCurve }) => [namedCurve!.replace("P-", "ES")],
  scheme: (algorithm) => ({ hash: hashOf(algorithm) }),
});
