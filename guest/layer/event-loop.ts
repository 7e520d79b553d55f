// The timers of one call. Nothing can wake a module between calls, so a timer belongs to the call that set it.

import { now, shortcuts } from "../web/primitives.ts";
import { whenIdle } from "./idle.ts";
import type { Shared } from "./shared.d.ts";
import { type Appointment, TimerQueue } from "./timer-queue.ts";

declare const __neuralis: Shared;

/** js-sdk cannot end a call while it sleeps, so a sleep is this many milliseconds, or a hundredth of the wait so far. */
const shortSleep = 20;

/** After this many timers, a call waits only this many rounds before each further one, or thousands would take seconds on a host. */
const busyLimit = 100;

interface Task extends Appointment {
  id: number;
  due: number;
  run(): void;
}

export class EventLoop {
  private readonly queue = new TimerQueue<Task>();
  /** A task in the queue that is not here has been cancelled. */
  private readonly live = new Map<number, Task>();
  /** Timers that were set before the first start. Their wait begins there, since the clock at load is the build's. */
  private early: Map<number, [delay: number, run: () => void]> | undefined = new Map();
  /** Fails the call. It is undefined while the loop is stopped. */
  fail: ((thrown: unknown) => void) | undefined;
  private turnStart = 0;
  private serial = 0;
  private firedCount = 0;
  private hasTurn = false;
  /** Set while the call waits only for its timers. */
  private ending?: { fired: Set<number>; limit: number; done(): void };

  start(fail: (thrown: unknown) => void): void {
    const { early } = this;
    this.fail = fail;
    this.early = undefined;
    early?.forEach(([delay, run], id) => this.add(id, delay, run));
    this.requestTurn();
  }

  stop(): void {
    this.fail = undefined;
  }

  /** Has run called after a delay, in place of what was scheduled with that id. */
  add(id: number, delay: number, run: () => void): void {
    if (this.early) return void this.early.set(id, [delay, run]);
    if (this.ending?.fired.has(id)) return;
    const time = now();
    if (this.serial === 0) this.turnStart = time;
    const task = { id, run, due: time + delay, rank: this.turnStart + delay, serial: this.serial++ };
    this.live.set(id, task);
    this.queue.add(task);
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

  private requestTurn(): void {
    if (this.hasTurn || !this.fail || (this.live.size === 0 && !this.ending)) return;
    this.hasTurn = true;
    const takeTurn = (): void => {
      this.hasTurn = false;
      if (this.fail) this.turn();
      this.requestTurn();
    };
    void whenIdle(takeTurn, this.firedCount < busyLimit ? undefined : busyLimit);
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
    try {
      task.run();
    } catch (thrown) {
      this.fail?.(thrown);
    }
  }

  /** Sleeps towards the task if it can. On a host it cannot, and the turns go by until the clock gets there. */
  private isDue(task: Task): boolean {
    const sleep = shortcuts.sleep ?? __neuralis.sleep;
    const time = now();
    if (time >= task.due || !sleep || shortcuts.hasJobs?.()) return time >= task.due;
    // Sleeps grow so that a clock that jumps, as in a test, passes a month in few of them.
    sleep(Math.min(task.due - time, Math.max(shortSleep, Math.floor((time - this.turnStart) / 100))));
    return now() >= task.due;
  }
}
