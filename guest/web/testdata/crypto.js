import { bytes, check, checkAsync } from "./harness.js";

const digest = (algorithm, length) => crypto.subtle.digest(algorithm, bytes(length + 1).subarray(1));

export async function finish() {
  // The lengths lie on both sides of each place where the padding needs another block.
  for (const algorithm of ["SHA-1", "SHA-256", "SHA-384", "SHA-512"]) {
    for (const length of [0, 1, 3, 55, 56, 57, 63, 64, 65, 111, 112, 113, 119, 120, 127, 128, 129, 256, 3000]) {
      await checkAsync(digest, algorithm, length);
    }
  }
  for (const algorithm of ["sha-256", { name: "SHA-1" }, "MD5", "SHA256"]) await checkAsync(digest, algorithm, 1);
  await checkAsync(() => crypto.subtle.digest("SHA-1", new ArrayBuffer(2)));
  await checkAsync(() => crypto.subtle.digest("SHA-1", "text"));
}

const uuids = Array.from({ length: 50 }, () => crypto.randomUUID());
check(() => new Set(uuids).size);
check(() => uuids.every((uuid) => /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(uuid)));
check(() => new Set(crypto.getRandomValues(new Uint8Array(65536))).size);
check(() => crypto.getRandomValues(new Uint8Array(65537)));
check(() => crypto.getRandomValues(new Uint8Array(0)));
check(() => crypto.getRandomValues(new Float64Array(1)));
check(() => crypto.getRandomValues(new DataView(new ArrayBuffer(1))));
check(function fillsOnlyTheView() {
  const words = new BigUint64Array(3);
  crypto.getRandomValues(words.subarray(1, 2));
  return [...words].map(Boolean);
});
