// The timers of one call. Nothing can wake a module between calls, so a timer belongs to the call that set it.

import { now, shortcuts } from "../web/primitives.ts";
import { whenIdle } from "./idle.ts";
import type { Shared } from "./shared.d.ts";
import { runTicks } from "./ticks.ts";
import { type Appointment, TimerQueue } from "./timer-queue.ts";

declare const __neuralis: Shared;

/** js-sdk cannot end a call while it sleeps, so a sleep is this many milliseconds, or a hundredth of the wait so far. */
const shortSleep = 20;

/** After this many timers, a call waits only this many rounds before each further one, or thousands would take seconds on a host. */
const busyLimit = 100;

/** What a loop needs of a timer. */
export interface Timer {
  id: number;
  delay: number;
  /** The error whose stack tells where it was set. Only our own dispatcher asks for one. */
  origin: Error | undefined;
  hasRef(): boolean;
  run(): void;
}

interface Task extends Appointment, Timer {
  due: number;
}

export class EventLoop {
  private readonly queue = new TimerQueue<Task>();
  /** A task in the queue that is not here has been cancelled. */
  private readonly live = new Map<number, Task>();
  /** Timers that were set before the first start. Their wait begins there, since the clock at load is the build's. */
  private early: Map<number, Timer> | undefined = new Map();
  /** Fails the call. It is undefined while the loop is stopped. */
  fail: ((thrown: unknown) => void) | undefined;
  private turnStart = 0;
  private serial = 0;
  private firedCount = 0;
  private hasTurn = false;
  /** Set while the call waits only for its timers. */
  private ending?: { fired: Set<number>; limit: number; done(): void };
  /** Set when the timers that the call left are tried in a copy of the instance. */
  private beforeFiring?: (timer: Timer) => void;
  private onPending?: () => void;

  start(fail: (thrown: unknown) => void): void {
    const { early } = this;
    this.fail = fail;
    this.early = undefined;
    early?.forEach((timer) => this.add(timer));
    this.requestTurn();
  }

  stop(): void {
    this.fail = undefined;
  }

  /** Schedules a timer, in place of what was scheduled with its id. */
  add(timer: Timer): void {
    const { id, delay } = timer;
    if (this.early) return void this.early.set(id, timer);
    if (this.ending?.fired.has(id)) return;
    const time = now();
    if (this.serial === 0) this.turnStart = time;
    const task = { ...timer, due: time + delay, rank: this.turnStart + delay, serial: this.serial++ };
    this.live.set(id, task);
    this.queue.add(task);
    this.onPending?.();
    this.requestTurn();
  }

  cancel(id: number): void {
    this.early?.delete(id);
    this.live.delete(id);
  }

  runOut(limit: number): Promise<void> {
    return new Promise((done) => {
      this.ending = { fired: new Set(), limit, done };
      this.requestTurn();
    });
  }

  /** Calls back if the stopped loop has a timer that would keep Node running, and whenever it gets another. */
  watchPending(callback: () => void): void {
    this.onPending = callback;
    if ([...this.live.values()].some((task) => task.hasRef())) callback();
  }

  /** Starts the stopped loop again, to fire the timers that would keep Node running. Their throws are ignored. */
  tryPending(limit: number, beforeFiring: (timer: Timer) => void): Promise<void> {
    [this.beforeFiring, this.onPending] = [beforeFiring, undefined];
    for (const task of this.live.values()) if (!task.hasRef()) this.cancel(task.id);
    this.start(() => {});
    return this.runOut(limit);
  }

  private requestTurn(): void {
    if (this.hasTurn || !this.fail || (this.live.size === 0 && !this.ending)) return;
    this.hasTurn = true;
    const takeTurn = (): void => {
      this.hasTurn = false;
      if (this.fail) this.turn();
      this.requestTurn();
    };
    whenIdle(takeTurn, this.firedCount < busyLimit ? undefined : busyLimit);
  }

  /** Fires the next timer if it is due, and else waits a little. */
  private turn(): void {
    while (this.queue.first && this.live.get(this.queue.first.id) !== this.queue.first) this.queue.removeFirst();
    const { ending } = this;
    const task = this.queue.first;
    if (ending && (!task || ending.fired.size >= ending.limit)) {
      this.stop();
      return ending.done();
    }
    if (!task || !this.isDue(task)) return;
    ending?.fired.add(task.id);
    this.firedCount++;
    this.live.delete(task.id);
    this.turnStart = now();
    this.beforeFiring?.(task);
    try {
      task.run();
    } catch (thrown) {
      this.fail?.(thrown);
    }
    runTicks();
  }

  /** Sleeps towards the task if it can. On a host it cannot, and the turns go by until the clock gets there. */
  private isDue(task: Task): boolean {
    // A local run of a deployed folder has a second layer around this one, and the dispatcher knows only that.
    const sleep = shortcuts.sleep ?? __neuralis.sleep ?? (globalThis as { __neuralis?: Shared }).__neuralis?.sleep;
    const time = now();
    if (time >= task.due || !sleep || shortcuts.hasJobs?.()) return time >= task.due;
    // Sleeps grow so that a clock that jumps, as in a test, passes a month in few of them.
    const longest = this.beforeFiring ? Infinity : Math.max(shortSleep, Math.floor((time - this.turnStart) / 100));
    __neuralis.awaitTimer?.(task.origin);
    sleep(Math.min(task.due - time, longest));
    return now() >= task.due;
  }
}
