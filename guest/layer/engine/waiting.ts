// The garbage collector of extism-js frees a waiting async function that only a closure leads to, and the closure
// then reads freed memory. That is so whenever a function keeps `resolve` in a variable and hands out a callback.
//
// A pending promise leads to the functions that wait for it, so this keeps such promises alive. `await` and `then`
// both read the promise's constructor, which is the only place to see them.

import { isBridge, markBridge, replaceMethods } from "./replace.ts";

declare const __neuralisEngine: object | undefined;

/** Some promises never settle. Past this many, the oldest is let go. */
const maxKept = 4096;

function keepPendingPromises(): void {
  const EnginePromise = Promise;
  const { then } = Promise.prototype;
  const kept = new Set<object>();
  let racing = false;

  function constructor(this: object): PromiseConstructor {
    if (racing || this === EnginePromise.prototype || kept.has(this)) return EnginePromise;
    if (kept.size === maxKept) kept.delete(kept.values().next().value!);
    kept.add(this);
    const release = (): boolean => kept.delete(this);
    try {
      then.call(this, release, release);
    } catch {
      release(); // it only inherits from Promise.prototype
    }
    return EnginePromise;
  }
  markBridge(constructor);
  Object.defineProperty(Promise.prototype, "constructor", {
    get: constructor,
    set(this: object, value: unknown): void {
      Object.defineProperty(this, "constructor", { value, writable: true, enumerable: true, configurable: true });
    },
  });

  // The loser of a race, such as a cancelled timeout, often never settles, and it leads to the winner's value.
  function race(owner: unknown, start: (entrants: unknown) => unknown, entrants: unknown): unknown {
    const before = racing;
    racing = Array.isArray(entrants); // any other iterable may run code that awaits
    try {
      return start.call(owner, entrants);
    } finally {
      racing = before;
    }
  }
  const { any: engineAny, race: engineRace } = Promise as unknown as Record<string, (entrants: unknown) => unknown>;
  replaceMethods(Promise, {
    any(this: unknown, entrants: unknown): unknown {
      return race(this, engineAny, entrants);
    },
    race(this: unknown, entrants: unknown): unknown {
      return race(this, engineRace, entrants);
    },
  });
}

// No safe test shows the fault, so this asks which engine it is.
if (typeof __neuralisEngine !== "object" && !isBridge(Object.getOwnPropertyDescriptor(Promise.prototype, "constructor")?.get)) {
  keepPendingPromises();
}
