// Finds work in the timers that a call left pending. internal/sandbox/timers.go is the other half.
import type { Shared } from "../layer/shared.d.ts";
import { ask } from "./wire.ts";

declare const __neuralis: Shared;

/** Ends a poll that sets a new timer each time. */
const mostTimers = 1000;

// A timer that a library sets must still have the author's line in its stack.
__neuralis.timerOrigin = () => {
  const { stackTraceLimit } = Error as { stackTraceLimit?: number };
  Reflect.set(Error, "stackTraceLimit", 30);
  const origin = new Error();
  Reflect.set(Error, "stackTraceLimit", stackTraceLimit);
  return origin;
};

let awaited: Error | undefined;

// While the loop sleeps, no function of the author's is on the stack for a time-out or a profile to name.
__neuralis.awaitTimer = (origin) => {
  if (origin !== awaited) tell("timer-awaited", String(origin?.stack ?? ""));
  awaited = origin;
};

function tell(level: "timer-awaited" | "timers-pending" | "timer-fires" | "timer-made-error", message: string = ""): void {
  ask("write_log", { level, message, data: undefined });
}

/** Tells the sandbox if the call has left a timer, or if its last promise jobs set one. */
export function watchPendingTimers(): void {
  __neuralis.finishedLoop()?.watchPending(() => tell("timers-pending"));
}

/** Fires those timers. It is called only in a copy of the instance, which is then thrown away. */
export async function tryPendingTimers(): Promise<number> {
  // The engine calls this for each new error.
  Object.assign(Error, { prepareStackTrace: () => (tell("timer-made-error"), "") });
  await __neuralis.finishedLoop()?.tryPending(mostTimers, ({ origin }) => {
    __neuralis.timerOrigin = () => origin; // what it sets in turn is laid at the same line
    tell("timer-fires", String(origin?.stack ?? ""));
  });
  tell("timer-fires"); // ends the last one's turn
  return 0;
}
