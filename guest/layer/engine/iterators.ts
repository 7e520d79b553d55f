// The iterator helpers. Those of extism-js throw when a chain over an array, a map or a set ends early, close an
// iterator whose `next` threw, and leak the values that `filter` and `find` pass over.

import { abandon, close, finished, iteratorPrototype, newHelper, requireObject, type Source, type Step, stepsOf } from "./iterator-protocol.ts";
import { replaceMethods } from "./replace.ts";

type Callback = (value: unknown, index: number) => unknown;

/** Returns a function that calls back with each value and its index, and closes source if that throws. */
function visitor(source: Source, callback: Callback): (value: unknown) => unknown {
  requireObject(source, "The iterator");
  if (typeof callback !== "function") abandon(source, new TypeError("The callback is not a function"));
  let index = 0;
  return (value) => {
    try {
      return callback(value, index++);
    } catch (error) {
      return abandon(source, error);
    }
  };
}

function toLimit(source: Source, given: number): number {
  requireObject(source, "The iterator");
  try {
    const limit = Math.trunc(given);
    if (!(limit >= 0)) throw new RangeError(`The limit must be 0 or more, not ${limit}`);
    return limit;
  } catch (error) {
    return abandon(source, error);
  }
}

function nextMatch(step: Step, matches: (value: unknown) => unknown): unknown {
  let value = step();
  while (value !== finished && !matches(value)) value = step();
  return value;
}

/** Returns the first match and closes source, or returns `finished`. */
function search(source: Source, matches: (value: unknown) => unknown): unknown {
  const value = nextMatch(stepsOf(source), matches);
  if (value !== finished) close(source);
  return value;
}

/** Yields the values of each iterator that nextInner returns. */
function chain(nextInner: Step, outer?: Source): Source {
  let inner: Source | undefined;
  let innerStep: Step = () => finished;
  const guarded = <Result>(action: () => Result): Result => {
    try {
      return action();
    } catch (error) {
      if (outer) abandon(outer, error);
      throw error;
    }
  };
  const step: Step = () => {
    for (;;) {
      const value = guarded(innerStep);
      if (value !== finished) return value;
      const following = nextInner();
      if (following === finished) return finished;
      inner = following as Source;
      innerStep = guarded(() => stepsOf(requireObject(inner!, "The iterator")));
    }
  };
  return newHelper(step, () => {
    guarded(() => close(inner));
    close(outer);
  });
}

function mapSteps(source: Source, visit: (value: unknown) => unknown): Step {
  const step = stepsOf(source);
  return () => {
    const value = step();
    return value === finished ? finished : visit(value);
  };
}

replaceMethods(iteratorPrototype, {
  map(this: Source, mapper: Callback): Source {
    return newHelper(mapSteps(this, visitor(this, mapper)), () => close(this));
  },
  filter(this: Source, predicate: Callback): Source {
    const matches = visitor(this, predicate);
    const step = stepsOf(this);
    return newHelper(() => nextMatch(step, matches), () => close(this));
  },
  take(this: Source, limit: number): Source {
    let left = toLimit(this, limit);
    const step = stepsOf(this);
    return newHelper(() => (left-- > 0 ? step() : (close(this), finished)), () => close(this));
  },
  drop(this: Source, limit: number): Source {
    let left = toLimit(this, limit);
    const step = stepsOf(this);
    return newHelper(() => nextMatch(step, () => left-- <= 0), () => close(this));
  },
  flatMap(this: Source, mapper: Callback): Source {
    const toIterator: Callback = (value, index) => {
      const mapped = requireObject(mapper(value, index), "The mapper's result") as Partial<Iterable<unknown>>;
      return mapped[Symbol.iterator] == null ? mapped : mapped[Symbol.iterator]!();
    };
    return chain(mapSteps(this, visitor(this, typeof mapper === "function" ? toIterator : mapper)), this);
  },
  find(this: Source, predicate: Callback): unknown {
    const value = search(this, visitor(this, predicate));
    return value === finished ? undefined : value;
  },
  some(this: Source, predicate: Callback): boolean {
    return search(this, visitor(this, predicate)) !== finished;
  },
  every(this: Source, predicate: Callback): boolean {
    const matches = visitor(this, predicate);
    return search(this, (value) => !matches(value)) === finished;
  },
  forEach(this: Source, callback: Callback): void {
    const visit = visitor(this, callback);
    search(this, (value) => void visit(value));
  },
  reduce(this: Source, reducer: (total: unknown, value: unknown, index: number) => unknown, ...initial: unknown[]): unknown {
    let total = initial.length > 0 ? initial[0] : finished;
    const add: Callback = (value, index) => void (total = total === finished ? value : reducer(total, value, index));
    search(this, visitor(this, typeof reducer === "function" ? add : reducer));
    if (total === finished) throw new TypeError("Reduce of an empty iterator with no initial value");
    return total;
  },
});

// Tests run the layer in Node 20 too, which has no such global.
declare const Iterator: object | undefined;

replaceMethods(typeof Iterator === "undefined" ? {} : Iterator, {
  concat(...iterables: Iterable<unknown>[]): Source {
    const starts = iterables.map((iterable) => {
      const start = requireObject(iterable, "The iterable")[Symbol.iterator];
      if (typeof start !== "function") throw new TypeError("The value is not iterable");
      return () => start.call(iterable);
    });
    let index = 0;
    return chain(() => (index < starts.length ? starts[index++]() : finished));
  },
});
