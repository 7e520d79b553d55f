import nodeCrypto, { createHash, createHmac, createSecretKey, hkdfSync, pbkdf2, pbkdf2Sync, randomBytes, randomFillSync, randomInt, timingSafeEqual } from "node:crypto";
import { below, bytes, check, checkAsync, checkMany, pick, several } from "../harness.js";

const names = ["md5", "sha1", "sha224", "sha256", "sha384", "sha512", "SHA-256", "RSA-SHA1"];

function inParts(name, lengths) {
  const hash = createHash(name);
  for (const length of lengths) hash.update(bytes(length));
  return [hash.copy().update("é").digest("base64url"), hash.digest("hex")];
}
checkMany(120, inParts, () => [pick(names), several(5, () => pick([0, 1, 55, 56, 63, 64, 111, 112, 128, below(300)]))]);

for (const name of names) {
  check(() => createHmac(name, bytes(140)).update("74696465", "hex").digest());
  check(() => createHmac(name, createSecretKey("key", "utf8")).update("tide").digest("hex"));
  check(() => pbkdf2Sync("secret", "salt", 3, 70, name));
  check(() => hkdfSync(name, "secret", "", "info", 70));
}
check(() => createHash("none"));
check(() => createHash("sha1").update(5));
check(function usedTwice() {
  const hash = createHash("sha1");
  hash.digest();
  hash.update("a");
});
check(() => [createSecretKey(bytes(3)).export({ format: "jwk" }), createSecretKey(bytes(5)).symmetricKeySize]);
check(() => [timingSafeEqual(Buffer.from("ab"), Buffer.from("ab")), timingSafeEqual(Buffer.from("ab"), Buffer.from("bb"))]);
check(() => timingSafeEqual(bytes(1), bytes(2)));
check(() => new Set(randomBytes(70000).subarray(66000)).size > 200);
check(() => [...randomFillSync(new BigUint64Array(3), 1, 1)].map(Boolean));
check(() => [...new Set(Array.from({ length: 300 }, () => randomInt(-1, 2)))].sort());
check(() => randomInt(2, 2));
check(() => nodeCrypto.webcrypto.subtle === crypto.subtle);

export const finish = () => checkAsync(() => new Promise((resolve) => pbkdf2("a", "b", 1, 4, "sha1", (...answer) => resolve(answer))));
