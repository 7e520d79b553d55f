// Promises that are rejected with nothing to catch them. At the top level one is a throw at load; in a call it is logged.

import { describeCauses } from "../pdk/causes.ts";
import { framesOf } from "../web/thrown.ts";
import { describe, type Failure } from "./failure.ts";
import { log } from "./native.ts";

const maxLogged = 10;
/** In UTF-16 units. */
const maxLogLength = 4096;

const unhandled = new Map<object, { thrown: unknown }>();

/** Notes a rejected promise. Without a reason, it has been given a handler. */
export function trackRejection(promise: object, ...reason: unknown[]): void {
  if (reason.length > 0) unhandled.set(promise, { thrown: reason[0] });
  else unhandled.delete(promise);
}

/** Gives the first rejection that still has no handler. */
export function unhandledRejection(): { thrown: unknown } | undefined {
  return unhandled.values().next().value;
}

export function forgetRejections(): void {
  unhandled.clear();
}

/** Logs and forgets the rejections that a call left unhandled, and describes the first. */
export function reportRejections(): Failure | undefined {
  if (unhandled.size === 0) return undefined;
  const all = [...unhandled.values()];
  forgetRejections();
  const failures = all.slice(0, maxLogged).map(({ thrown }) => describe(thrown));
  try {
    failures.forEach(({ message, stack }, index) => {
      log("error", `Unhandled rejection: ${message}${stack && "\n"}${stack}`.slice(0, maxLogLength) + describeCauses(all[index].thrown, framesOf));
    });
    if (all.length > maxLogged) log("error", `${all.length - maxLogged} more rejections were unhandled`);
  } catch {
    // The host had no room for the line, which must not cost the call its answer.
  }
  return failures[0];
}
