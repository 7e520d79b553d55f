// The part of the prelude that every module has.

import { abort, serve } from "./call.ts";
import { engine, layout } from "./engine.ts";
import { describe } from "./failure.ts";
import { drainJobs } from "./jobs.ts";
import { endLoading } from "./loading.ts";
import { discardRandomness, random } from "./random.ts";
import { registers } from "./registers.ts";
import { trackRejection, unhandledRejection } from "./rejections.ts";

const commonJs = { exports: {} as Record<string, Function> };

/** Ends the loading. Gives the compiler its report, as JSON. */
function finish(...thrown: unknown[]): string {
  let failure = thrown.length > 0 ? { thrown: thrown[0] } : (drainJobs() ?? unhandledRejection());
  let missing: number | undefined;
  try {
    missing = layout.exports.findIndex(({ name }) => typeof commonJs.exports?.[name] !== "function");
  } catch (thrown) {
    failure ??= { thrown };
  }
  discardRandomness();
  return JSON.stringify({ logs: endLoading(), failure: failure && describe(failure.thrown), missing });
}

/** Readies the realm for the program, with these globals beside those of CommonJS. */
export function start(globals: Record<string, unknown>): void {
  const all = { ...globals, module: commonJs, exports: commonJs.exports, global: globalThis, self: globalThis };
  for (const [name, value] of Object.entries(all)) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
  Math.random = random;
  engine.finish = finish;
  engine.attach(registers.buffer, (index) => serve(layout.exports[index], commonJs.exports), abort, trackRejection);
}
