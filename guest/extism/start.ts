// The prelude: what the compiler runs before any program.

import { createRandom } from "../web/random.ts";
import { abort, serve } from "./call.ts";
import { engine, layout } from "./engine.ts";
import { Host } from "./host.ts";
import { Http } from "./http.ts";
import { Memory, MemoryHandle } from "./memory.ts";
import { native } from "./native.ts";
import { commonJs, loadDeferred, stopLoading } from "./program.ts";
import { registers } from "./registers.ts";
import { trackRejection } from "./rejections.ts";
import { Config, Var } from "./settings.ts";

const extism = { Config, Host, Http, Memory, MemoryHandle, Var };
const globals = { ...extism, module: commonJs, global: globalThis, self: globalThis, __neuralisEngine: native };
for (const [name, value] of Object.entries(globals)) {
  Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
}
Math.random = createRandom(native.randomBytes, native.isLoading);
engine.attach(
  registers.buffer,
  (index) => (loadDeferred(), serve(layout.exports[index])),
  (thrown) => (stopLoading({ thrown }), abort(thrown)),
  trackRejection,
);
