// A file of its own, so that `require` can run the library late and still leave out the rest of it.

export { p256, p384 } from "@noble/curves/nist.js";
