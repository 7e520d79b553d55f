// The stand-in's command: neuralis-build [packageRoot].
import { resolve } from "node:path";
import { buildWasmPackage } from "../runtime/wasmBuild.js";

try {
  console.log(`stand-in built ${await buildWasmPackage(resolve(process.argv[2] ?? "."))}`);
} catch (error) {
  console.error(`stand-in: ${error.message}`);
  process.exit(1);
}
