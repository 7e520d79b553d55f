// The event loop of one call. Nothing can wake a module between calls, so a timer belongs to the call that set it.

import { type Waiting, waitingHook } from "../web/hooks.ts";
import { type Appointment, TimerQueue } from "./timer-queue.ts";
import type { Shared } from "./within-call.ts";

declare const __neuralis: Shared;
declare const setTimeout: Record<symbol, Waiting | undefined> | undefined;

/** js-sdk cannot end a call while it sleeps, so a pause is this many milliseconds, or a hundredth of the wait so far. */
const shortPause = 20;
/** Without the hook nothing tells when the promise jobs have run out, so a timer lets this many rounds of them go first. */
const roundsBeforeTimer = 500;

const waiting = typeof setTimeout === "undefined" ? undefined : setTimeout[waitingHook];
const now = waiting?.now ?? ((): number => Date.now());

interface Task extends Appointment {
  id: number;
  due: number;
  run(): void;
}

class Loop {
  private readonly queue = new TimerQueue<Task>();
  /** A task in the queue that is not here has been cancelled. */
  private readonly live = new Map<number, Task>();
  private turnStart = now();
  private serial = 0;
  private spinning = false;
  /** Set while the call waits only for its timers. */
  private ending?: { fired: Set<number>; limit: number; done(): void };

  constructor(private readonly fail: (thrown: unknown) => void) {}

  add(id: number, delay: number, run: () => void): void {
    if (this.ending?.fired.has(id)) return;
    const task = { id, run, due: now() + delay, rank: this.turnStart + delay, serial: this.serial++ };
    this.live.set(id, task);
    this.queue.add(task);
    if (!waiting && !this.spinning) void this.spin();
  }

  cancel(id: number): void {
    this.live.delete(id);
  }

  runOut(limit: number): Promise<void> {
    return new Promise((done) => (this.ending = { fired: new Set(), limit, done }));
  }

  /** Runs the call to its end, and sleeps between timers. */
  block({ drainJobs, pause }: Waiting): void {
    for (;;) {
      const failure = drainJobs();
      if (failure) this.fail(failure.thrown);
      const task = this.next();
      if (this.ending && (!task || this.ending.fired.size >= this.ending.limit)) return this.ending.done();
      if (!task) return;
      this.ending?.fired.add(task.id);
      // Pauses grow so that a clock that jumps, as in a test, passes a month in few of them.
      const start = now();
      for (let at = start; at < task.due; at = now()) pause(Math.min(task.due - at, Math.max(shortPause, Math.floor((at - start) / 100))));
      this.fire(task);
    }
  }

  /** The same as a chain of promise jobs that watches the clock, for extism-js. */
  private async spin(): Promise<void> {
    this.spinning = true;
    for (let round = 1, task = this.next(); task; round++, task = this.next()) {
      if (round > roundsBeforeTimer && task.due <= now()) {
        this.fire(task);
        round = 0;
      }
      await Promise.resolve();
    }
    this.spinning = false;
  }

  private next(): Task | undefined {
    if (current !== this) return undefined;
    while (this.queue.first && this.live.get(this.queue.first.id) !== this.queue.first) this.queue.removeFirst();
    return this.queue.first;
  }

  private fire(task: Task): void {
    this.live.delete(task.id);
    this.turnStart = now();
    try {
      task.run();
    } catch (thrown) {
      this.fail(thrown);
    }
  }
}

let current: Loop | undefined;
/** The timers of top-level code, which start with the first call. */
let setAtLoad: Map<number, [delay: number, run: () => void]> | undefined = new Map();

/** Has run called after a delay, in place of what was scheduled with that id. Between calls it does nothing. */
export function schedule(id: number, delay: number, run: () => void): void {
  setAtLoad?.set(id, [delay, run]);
  current?.add(id, delay, run);
}

export function cancel(id: number): void {
  setAtLoad?.delete(id);
  current?.cancel(id);
}

__neuralis.runOutTimers = (limit) => waiting && current?.runOut(limit);

__neuralis.withinCall = (handler) =>
  new Promise((resolve, reject) => {
    const ending =
      <Value>(settle: (value: Value) => void) =>
      (value: Value): void => {
        if (current === loop) current = undefined;
        settle(value);
      };
    const loop: Loop = new Loop(ending(reject));
    current = loop;
    setAtLoad?.forEach(([delay, run], id) => loop.add(id, delay, run));
    setAtLoad = undefined;
    (async () => handler())().then(ending(resolve), ending(reject));
    if (waiting) loop.block(waiting);
  });
