// The queue of process.nextTick. As in Node, it runs right after a timer's callback, and otherwise once no promise job is left.

import { whenIdle } from "./idle.ts";

/** Streams take a tick for each chunk, so this is lower than a timer's limit. That also puts ticks before timers. */
const quietRounds = 50;

let ticks: (() => void)[] = [];
let isScheduled = false;

/** The tick must not throw. */
export function queueTick(tick: () => void): void {
  ticks.push(tick);
  if (isScheduled) return;
  isScheduled = true;
  whenIdle(() => {
    runTicks();
    isScheduled = false;
  }, quietRounds);
}

export function runTicks(): void {
  while (ticks.length > 0) {
    const batch = ticks;
    ticks = [];
    for (const tick of batch) tick();
  }
}

/** Calls back once the waiting ticks, and those that they lead to, have run. */
export function afterTicks(callback: () => void): void {
  if (ticks.length === 0) callback();
  else whenIdle(callback, quietRounds + 1);
}
