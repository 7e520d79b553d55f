// The steps that the iterator helpers share: https://tc39.es/ecma262/#sec-operations-on-iterator-objects

export type Source = Iterator<unknown>;

/** Returns the next value, or `finished`. */
export type Step = () => unknown;

export const finished = Symbol("finished");

export const iteratorPrototype: object = Object.getPrototypeOf(Object.getPrototypeOf([][Symbol.iterator]()));

export function requireObject<Value>(value: Value, what: string): Value {
  if (Object(value) !== value) throw new TypeError(`${what} is not an object`);
  return value;
}

export function stepsOf(source: Source): Step {
  const { next } = source;
  return () => {
    const result = requireObject(next.call(source), "The iterator's result");
    return result.done ? finished : result.value;
  };
}

export function close(source: Source | undefined): void {
  if (source?.return != null) requireObject(source.return(), "The iterator's result");
}

/** Closes source and throws the error, even if closing fails too. */
export function abandon(source: Source, error: unknown): never {
  try {
    close(source);
  } catch {
    // The first error wins.
  }
  throw error;
}

interface Helper {
  step: Step;
  stop(): void;
  state: "idle" | "running" | "done";
}

const helperKey = Symbol("helper");

/** Runs one of a helper's two actions. A throw ends the helper. */
function resume(helper: Helper, action: Step): IteratorResult<unknown> {
  if (helper.state === "running") throw new TypeError("The iterator is already running");
  let value: unknown = finished;
  if (helper.state === "idle") {
    helper.state = "running";
    try {
      value = action();
    } finally {
      helper.state = value === finished ? "done" : "idle";
    }
  }
  return value === finished ? { value: undefined, done: true } : { value, done: false };
}

const helperPrototype: object = Object.create(iteratorPrototype, {
  next: {
    value(this: { [helperKey]: Helper }) {
      return resume(this[helperKey], this[helperKey].step);
    },
    writable: true,
    configurable: true,
  },
  return: {
    value(this: { [helperKey]: Helper }) {
      return resume(this[helperKey], () => (this[helperKey].stop(), finished));
    },
    writable: true,
    configurable: true,
  },
  [Symbol.toStringTag]: { value: "Iterator Helper", configurable: true },
});

export function newHelper(step: Step, stop: () => void): Source {
  return Object.create(helperPrototype, { [helperKey]: { value: { step, stop, state: "idle" } } });
}
