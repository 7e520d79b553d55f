// The prelude: what the compiler runs before any program.

import { createRandom } from "../web/random.ts";
import { abort, serve } from "./call.ts";
import { engine, layout } from "./engine.ts";
import { describe } from "./failure.ts";
import { Host } from "./host.ts";
import { Http } from "./http.ts";
import { drainJobs } from "./jobs.ts";
import { endLoading, refusedAtLoad } from "./loading.ts";
import { Memory, MemoryHandle } from "./memory.ts";
import { native } from "./native.ts";
import { overflowFailure } from "./overflow.ts";
import { registers } from "./registers.ts";
import { trackRejection, unhandledRejection } from "./rejections.ts";
import { Config, Var } from "./settings.ts";

const commonJs = { exports: {} as Record<string, Function> };

/** Ends the loading. Gives the compiler its report, as JSON. */
function finish(...thrown: unknown[]): string {
  const uncaught = thrown.length > 0 ? { thrown: thrown[0] } : (drainJobs() ?? unhandledRejection());
  let failure = overflowFailure() ?? uncaught ?? refusedAtLoad();
  let missing: number | undefined;
  try {
    missing = layout.exports.findIndex(({ name }) => typeof commonJs.exports?.[name] !== "function");
  } catch (thrown) {
    failure ??= { thrown };
  }
  return JSON.stringify({ logs: endLoading(), failure: failure && describe(failure.thrown), missing });
}

const extism = { Config, Host, Http, Memory, MemoryHandle, Var };
const globals = { ...extism, module: commonJs, global: globalThis, self: globalThis, __neuralisEngine: native };
for (const [name, value] of Object.entries(globals)) {
  Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
}
Math.random = createRandom(native.randomBytes, native.isLoading);
engine.finish = finish;
engine.attach(registers.buffer, (index) => serve(layout.exports[index], commonJs.exports), abort, trackRejection);
