import { currentLoop } from "./call.ts";
import type { Shared } from "./shared.d.ts";

declare const __neuralis: Shared;

const longestDelay = 2 ** 31 - 1;

let lastId = 0;

/** What the timer functions give, as in Node. It converts to a number, which clears the timer just as well. */
class Timeout {
  private readonly id = ++lastId;
  private cleared = false;
  private referenced = true;
  readonly #origin = __neuralis.timerOrigin();

  constructor(
    private readonly callback: (...args: never[]) => void,
    private readonly args: unknown[],
    private readonly delay: number,
    private readonly repeats: boolean,
  ) {
    if (typeof callback !== "function") throw new TypeError(`A timer's callback must be a function, not ${typeof callback}`);
    this.refresh();
  }

  /** Starts the wait again. */
  refresh(): this {
    if (this.cleared) return this;
    const run = (): void => {
      if (this.repeats) this.refresh();
      Reflect.apply(this.callback, this, this.args);
    };
    currentLoop()?.add({ id: this.id, delay: this.delay, origin: this.#origin, hasRef: () => this.referenced, run });
    return this;
  }

  close(): this {
    this.cleared = true;
    currentLoop()?.cancel(this.id);
    return this;
  }

  ref(): this {
    this.referenced = true;
    return this;
  }

  /** Says that the timer may be dropped when the call ends. No timer keeps a call going. */
  unref(): this {
    this.referenced = false;
    return this;
  }

  hasRef(): boolean {
    return this.referenced;
  }

  [Symbol.toPrimitive](): number {
    return this.id;
  }
}

function toDelay(value: unknown): number {
  const delay = Number(value);
  return delay >= 1 && delay <= longestDelay ? Math.trunc(delay) : 1;
}

/** The first overload of each function takes a promise's `resolve`, which needs no argument here. */
type Resolve = (value: void) => void;

export function setTimeout(callback: Resolve, delay?: number): Timeout;
export function setTimeout<Args extends unknown[]>(callback: (...args: Args) => void, delay?: number, ...args: Args): Timeout;
export function setTimeout(callback: () => void, delay?: number, ...args: unknown[]): Timeout {
  return new Timeout(callback, args, toDelay(delay), false);
}

export function setInterval(callback: Resolve, delay?: number): Timeout;
export function setInterval<Args extends unknown[]>(callback: (...args: Args) => void, delay?: number, ...args: Args): Timeout;
export function setInterval(callback: () => void, delay?: number, ...args: unknown[]): Timeout {
  return new Timeout(callback, args, toDelay(delay), true);
}

export function setImmediate(callback: Resolve): Timeout;
export function setImmediate<Args extends unknown[]>(callback: (...args: Args) => void, ...args: Args): Timeout;
export function setImmediate(callback: () => void, ...args: unknown[]): Timeout {
  return new Timeout(callback, args, 0, false);
}

export function clearTimeout(timer?: Timeout | number | string | null): void {
  if (timer instanceof Timeout) timer.close();
  else if (typeof timer === "number" || typeof timer === "string") currentLoop()?.cancel(Number(timer));
}

export { clearTimeout as clearImmediate, clearTimeout as clearInterval };

const promisified = Symbol.for("nodejs.util.promisify.custom");

function promised(options: { signal?: unknown; ref?: boolean } | undefined, start: (resolve: (value: unknown) => void) => Timeout): Promise<unknown> {
  return new Promise((resolve) => {
    if (options?.signal) throw new TypeError("The option signal of a promisified timer is not available in the sandbox; use node:timers/promises");
    const timer = start(resolve);
    if (options?.ref === false) timer.unref();
  });
}

Object.defineProperty(setTimeout, promisified, {
  value: (delay?: number, value?: unknown, options?: object) => promised(options, (resolve) => setTimeout(resolve, delay, value)),
});
Object.defineProperty(setImmediate, promisified, {
  value: (value?: unknown, options?: object) => promised(options, (resolve) => setImmediate(resolve, value)),
});
