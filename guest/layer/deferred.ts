// Loads a bundle in an instance's first call. extism-js would run its top level during the build, and keep that clock and those random bytes.

import type { Calls, Shared } from "./shared.d.ts";

declare const __neuralis: Shared;

__neuralis.deferLoading = (load) => {
  const module = { exports: {} as Calls };
  let started = false;
  let failure: { thrown: unknown } | undefined;
  const forward = (name: keyof Calls) => async (...args: unknown[]): Promise<unknown> => {
    if (!started) {
      started = true;
      try {
        load(module);
      } catch (thrown) {
        failure = { thrown };
      }
    }
    // A bundle that has loaded in part must serve no call.
    if (failure) throw failure.thrown;
    return module.exports[name](...args);
  };
  return { callInit: forward("callInit"), callRoute: forward("callRoute"), callTool: forward("callTool"), handleRoute: forward("handleRoute"), handleTool: forward("handleTool") };
};
