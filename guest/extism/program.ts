// The end of a program's loading: in the compiler or, for a program that the compiler has deferred, in an instance's first call.

import { engine, layout } from "./engine.ts";
import { describe } from "./failure.ts";
import { drainJobs } from "./jobs.ts";
import { endLoading, isLoading, refusedAtLoad } from "./loading.ts";
import { overflowFailure } from "./overflow.ts";
import { unhandledRejection } from "./rejections.ts";

type Failure = { thrown: unknown } | undefined;

export const commonJs = { exports: {} as Record<string, Function> };

/** Runs what is left of the top level. */
let deferred: (() => void) | undefined;
/** A program that has loaded in part must serve no call. */
let failure: Failure;

/** Runs the top level's promise jobs, unless it threw, and returns why the loading has failed. */
function settle(thrown: Failure): Failure {
  const uncaught = thrown ?? drainJobs() ?? unhandledRejection();
  return overflowFailure() ?? uncaught ?? refusedAtLoad();
}

engine.finish = (...thrown) => {
  failure = settle(thrown.length > 0 ? { thrown: thrown[0] } : undefined);
  let missing: number | undefined;
  try {
    missing = layout.exports.findIndex(({ name }) => typeof commonJs.exports?.[name] !== "function");
  } catch (thrown) {
    failure ??= { thrown };
  }
  return JSON.stringify({ logs: endLoading(), failure: failure && describe(failure.thrown), missing });
};

engine.deferScript = (script) => {
  deferred = () => engine.bytecode(script);
};

engine.deferStages = (...stages) => {
  deferred = () => {
    const returned: unknown[] = [];
    for (const stage of stages) returned.push(stage instanceof Uint8Array ? (engine.bytecode(stage) as Function)(...returned) : stage);
  };
};

/** Runs the deferred code, if there is any. What it logs is dropped, since the build has shown that. */
export function loadDeferred(): void {
  if (!deferred) return;
  try {
    deferred();
    stopLoading(settle(undefined));
  } catch (thrown) {
    stopLoading(settle({ thrown }));
  }
}

/** Ends the loading in an instance, if it has not ended. */
export function stopLoading(reason: Failure): void {
  if (!isLoading()) return;
  [deferred, failure] = [undefined, reason];
  endLoading();
}

/** Calls an export, or throws what the loading threw. */
export function callExport(name: string, args: unknown[]): unknown {
  if (failure) throw failure.thrown;
  return commonJs.exports[name](...args);
}
