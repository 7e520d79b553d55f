// A file of its own, so that `require` can run the library late and still leave out the rest of it.

export { ed25519 } from "@noble/curves/ed25519.js";
