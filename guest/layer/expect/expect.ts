// The `expect` of neuralis:test. It stands before the library, so that an assertion that checks nothing fails the test.

import { type Mismatch, chai, explain } from "./library.ts";

// templates/editor/test.d.ts declares the same.
const matchers = `toBe toEqual toStrictEqual toMatchObject toMatch toContain toContainEqual toHaveLength toHaveProperty toBeTruthy toBeFalsy
  toBeNull toBeUndefined toBeDefined toBeNaN toBeTypeOf toBeInstanceOf toBeCloseTo toBeGreaterThan toBeGreaterThanOrEqual toBeLessThan
  toBeLessThanOrEqual toThrow toThrowError`.split(/\s+/);
const modifiers = ["not", "resolves", "rejects"];
const asymmetricMatchers = ["any", "anything", "arrayContaining", "closeTo", "objectContaining", "stringContaining", "stringMatching", "not"];

interface Assertion {
  value: unknown;
  label: string | undefined;
  modifiers: string[];
}

function lacking(name: string, known: string[]): TypeError {
  if (name.includes("Snapshot")) return new TypeError(`expect has no ${name}; use toEqual, or record a test of testing.json with --update`);
  if (name.includes("Called")) return new TypeError(`expect has no ${name}; check sentRequests() or sentRouteCalls()`);
  return new TypeError(`expect has no ${name}; use one of ${known.join(", ")}`);
}

/** Runs a matcher of the library. After `resolves` or `rejects` it returns a promise. */
function match({ value, label, modifiers: used }: Assertion, matcher: string, args: unknown[]): Promise<void> | undefined {
  const isAsync = used.some((modifier) => modifier !== "not");
  // The library would call the value, and take the TypeError for the expected one.
  if (matcher.startsWith("toThrow") && !isAsync && typeof value !== "function") throw new TypeError(`${matcher} needs a function, or a promise and .rejects`);
  // Made here, where the stack has the author's line.
  const failure = new Error();
  const fail = (mismatch: Mismatch): never => {
    const { name, expected, actual } = mismatch;
    throw Object.assign(failure, { name, message: explain(mismatch, matcher, label), expected, actual });
  };
  try {
    const assertion = used.reduce<object>((chain, modifier) => Reflect.get(chain, modifier), chai.expect(value));
    const result = Reflect.get(assertion, matcher).apply(assertion, args);
    return isAsync ? result.then(() => {}, fail) : undefined;
  } catch (mismatch) {
    return fail(mismatch as Mismatch);
  }
}

/** The set gets an error for each assertion, and keeps it until the assertion has run and any promise of it was awaited. */
export function createExpect(unfinished: Set<Error>): unknown {
  function mustBeAwaited(verdict: Promise<void>, written: string): Promise<void> {
    const forgotten = new Error(`expect(…).${written}(…) was not awaited; put await before it`);
    unfinished.add(forgotten);
    verdict.catch(() => {}); // whoever awaits it gets the failure
    const awaited = (): Promise<void> => verdict.finally(() => unfinished.delete(forgotten));
    // `await` would not call the `then` of a real promise.
    return {
      // oxlint-disable-next-line unicorn/no-thenable -- it stands for a promise
      then: (...handlers) => awaited().then(...handlers),
      catch: (handler) => awaited().catch(handler),
      finally: (handler) => awaited().finally(handler),
      [Symbol.toStringTag]: "Promise",
    };
  }

  function chain(assertion: Assertion, uncalled: Error): object {
    const get = (_: object, name: string | symbol): unknown => {
      if (typeof name === "symbol" || name === "then") return undefined;
      if (modifiers.includes(name)) return chain({ ...assertion, modifiers: [...assertion.modifiers, name] }, uncalled);
      if (!matchers.includes(name)) throw lacking(name, matchers);
      return (...args: unknown[]): Promise<void> | undefined => {
        unfinished.delete(uncalled);
        const verdict = match(assertion, name, args);
        return verdict && mustBeAwaited(verdict, [...assertion.modifiers, name].join("."));
      };
    };
    return new Proxy({}, { get });
  }

  function expect(value: unknown, label?: string): object {
    const uncalled = new Error("expect(…) checks nothing until a matcher is called, as in expect(…).toBeTruthy()");
    unfinished.add(uncalled);
    return chain({ value, label, modifiers: [] }, uncalled);
  }

  for (const name of asymmetricMatchers) Reflect.set(expect, name, Reflect.get(chai.expect, name));
  // Authors bring these from other runners, and the engine would only say "not a function".
  for (const name of ["assertions", "hasAssertions", "extend", "poll", "soft", "unreachable"]) {
    Reflect.set(expect, name, (): never => {
      throw new TypeError(`neuralis:test has no expect.${name}`);
    });
  }
  return expect;
}
