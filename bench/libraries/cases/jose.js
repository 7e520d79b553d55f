// Sign and verify a token with HS256
import { jwtVerify, SignJWT } from "jose";

export default async function () {
  const key = new TextEncoder().encode("k".repeat(32));
  const token = await new SignJWT({ sub: "ada" }).setProtectedHeader({ alg: "HS256" }).sign(key);
  return [token, (await jwtVerify(token, key)).payload];
}
