// What the runtime layer offers to a package's dispatcher. It is in every module.

import { endLoading } from "../web/extism-js.ts";
import { isLoading, randomBytes } from "../web/primitives.ts";
import { createRandom } from "../web/random.ts";
import { framesOf } from "../web/thrown.ts";
import { EventLoop } from "./event-loop.ts";
import { whenIdle } from "./idle.ts";
import type { Shared } from "./shared.d.ts";
import { afterTicks } from "./ticks.ts";

declare const __neuralis: Shared;

Math.random = createRandom(randomBytes, isLoading);

/** The loop of the running call. */
let current: EventLoop | undefined;
/** The loop for the next call, if it has timers already: those of top-level code, or of init. */
let upcoming: EventLoop | undefined = new EventLoop();
/** The loop of the last call. It has stopped, so a timer that is set after the handler has settled never fires. */
let finished: EventLoop | undefined;
let isFirstCall = true;

/** Returns the loop that a timer set now belongs to. */
export function currentLoop(): EventLoop | undefined {
  return current ?? upcoming ?? finished;
}

function runInLoop<Result>(work: () => Result | Promise<Result>, keepsTimers: boolean): Promise<Result> {
  return new Promise((resolve, reject) => {
    const loop = upcoming ?? new EventLoop();
    let ended = false;
    const end = (kept?: EventLoop): void => {
      if (ended) return;
      ended = true;
      loop.stop();
      // A call that never settled can be woken by a later one.
      if (current === loop) [current, upcoming, finished] = [undefined, kept, loop];
    };
    const fail = (thrown: unknown): void => (end(), reject(thrown));
    const succeed = (result: Result): void => (end(keepsTimers ? loop : undefined), resolve(result));
    const start = (): void => {
      endLoading();
      [current, upcoming, finished] = [loop, undefined, undefined];
      loop.start(fail);
      (async () => work())().then((result) => afterTicks(() => succeed(result)), fail);
    };
    // extism-js leaves the promise jobs of top-level code to the first call, and they must come before it.
    if (isFirstCall) whenIdle(start);
    else start();
    isFirstCall = false;
  });
}

__neuralis.withinCall = (handler) => runInLoop(handler, false);
__neuralis.withinInit = (init) => runInLoop(init, true);
__neuralis.failCall = (error) => current?.fail?.(error);
__neuralis.runOutTimers = (limit) => current?.runOut(limit);
__neuralis.framesOf = framesOf;
__neuralis.finishedLoop = () => finished;
// The top level runs before a dispatcher can ask for this.
__neuralis.timerOrigin = () => (isFirstCall ? new Error() : undefined);
