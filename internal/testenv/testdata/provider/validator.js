// A stand-in, with one rule that neuralis lacks. It also prints and leaves a timer, as a real provider may.
import { existsSync } from "node:fs";
import { join } from "node:path";

console.log("the stand-in provider has loaded");
setInterval(() => {}, 1000);

export async function validate(packageRoot) {
  const taken = existsSync(join(packageRoot, "tools", "taken.json"));
  return { packageId: null, errors: taken ? ["tools/taken.json: the name is the host's"] : [] };
}
