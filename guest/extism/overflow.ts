// A program may ask that a stack overflow fail its call or its build, even where the code catches it.

import { describeThrown } from "../web/thrown.ts";
import { engine } from "./engine.ts";

let message: string | undefined;

export function forbidOverflow(text: string): void {
  message = text;
}

/** Returns the failure for an overflow since the last check, if that is forbidden. */
export function overflowFailure(): { thrown: unknown } | undefined {
  const overflow = engine.overflow();
  if (overflow === undefined || message === undefined) return undefined;
  return { thrown: Object.defineProperty(new RangeError(message), "stack", { value: describeThrown(overflow).stack }) };
}
