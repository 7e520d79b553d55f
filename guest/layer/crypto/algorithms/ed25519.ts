// https://w3c.github.io/webcrypto/#ed25519

import { ed25519 } from "../ed25519.ts";
import { addSignatureAlgorithm } from "./signature.ts";

addSignatureAlgorithm({
  name: "Ed25519",
  family: ed25519,
  readOptions: () => ({}),
  readRaw: (bytes) => ed25519.decode("public", bytes),
  jwkAlgorithms: () => ["Ed25519", "EdDSA"],
  exportsAlg: true,
  scheme: () => ({ hash: "SHA-512" }),
});
