// https://nodejs.org/api/assert.html. The ports on npm compare as Node 12 did or print no values, so this is our own.

import { typeError } from "../../../web/buffer/errors.ts";
import { checkFunction } from "./arguments.ts";
import { AssertionError, type Failure, show } from "./assertion-error.ts";
import { isDeepEqual, looselyEqual } from "./deep-equal.ts";

export { AssertionError };

type Message = string | Error;
/** A class, a pattern, a function that returns true, or the properties that the error must have. */
type Expected = Function | RegExp | object;
type Comparison = (actual: unknown, expected: unknown, message?: Message) => void;
type Outcome = { error: unknown } | undefined;

/** Throws the caller's message if there is one, and otherwise the failure's. */
function raise(message: Message | undefined, failure: Failure): never {
  if (message instanceof Error) throw message;
  const error = new AssertionError({ ...failure, message: message ?? failure.message });
  error.generatedMessage = message === undefined;
  throw error;
}

function comparison(operator: string, holds: (actual: unknown, expected: unknown) => boolean): Comparison {
  return (...args) => {
    if (args.length < 2) throw typeError("ERR_MISSING_ARGS", 'The "actual" and "expected" arguments must be specified');
    const [actual, expected, message] = args;
    if (!holds(actual, expected)) raise(message, { actual, expected, operator });
  };
}

export const equal: Comparison = comparison("==", looselyEqual);
export const notEqual: Comparison = comparison("!=", (a, b) => !looselyEqual(a, b));
export const strictEqual: Comparison = comparison("strictEqual", Object.is);
export const notStrictEqual: Comparison = comparison("notStrictEqual", (a, b) => !Object.is(a, b));
export const deepEqual: Comparison = comparison("deepEqual", (a, b) => isDeepEqual(a, b, false));
export const notDeepEqual: Comparison = comparison("notDeepEqual", (a, b) => !isDeepEqual(a, b, false));
export const deepStrictEqual: Comparison = comparison("deepStrictEqual", (a, b) => isDeepEqual(a, b, true));
export const notDeepStrictEqual: Comparison = comparison("notDeepStrictEqual", (a, b) => !isDeepEqual(a, b, true));

export function ok(value: unknown, message?: Message): asserts value {
  if (!value) raise(message, { actual: value, expected: true, operator: "==", message: `The expression evaluated to a falsy value: ${show(value)}` });
}

export function fail(message?: Message): never {
  raise(message, { operator: "fail", message: "Failed" });
}

export function ifError(value: unknown): asserts value is null | undefined {
  if (value === null || value === undefined) return;
  const message = `ifError got unwanted exception: ${value instanceof Error ? value.message || value.name : show(value)}`;
  raise(undefined, { actual: value, expected: null, operator: "ifError", message });
}

export function match(text: string, pattern: RegExp, message?: Message): void {
  checkMatch("match", text, pattern, message);
}

export function doesNotMatch(text: string, pattern: RegExp, message?: Message): void {
  checkMatch("doesNotMatch", text, pattern, message);
}

function checkMatch(operator: "match" | "doesNotMatch", actual: string, expected: RegExp, message?: Message): void {
  if (!(expected instanceof RegExp)) throw typeError("ERR_INVALID_ARG_TYPE", `The pattern must be a RegExp, not ${show(expected)}`);
  const failure = { actual, expected, operator };
  if (typeof actual !== "string") raise(message, { ...failure, message: `The input must be a string, not ${show(actual)}` });
  if (expected.test(actual) !== (operator === "match")) raise(message, { ...failure, message: matchMessage(actual, expected, operator === "match") });
}

function matchMessage(text: string, pattern: RegExp, wanted: boolean): string {
  return `The input ${wanted ? "did not match" : "was expected to not match"} the regular expression ${pattern}. Input:\n\n${show(text)}\n`;
}

export function throws(action: () => unknown, expected?: Expected | string, message?: Message): void {
  expectError("throws", outcomeOf(action), expected, message);
}

export async function rejects(action: PromiseLike<unknown> | (() => unknown), expected?: Expected | string, message?: Message): Promise<void> {
  expectError("rejects", await eventualOutcomeOf(action), expected, message);
}

export function doesNotThrow(action: () => unknown, expected?: Expected | string, message?: Message): void {
  expectNoError("doesNotThrow", outcomeOf(action), expected, message);
}

export async function doesNotReject(action: PromiseLike<unknown> | (() => unknown), expected?: Expected | string, message?: Message): Promise<void> {
  expectNoError("doesNotReject", await eventualOutcomeOf(action), expected, message);
}

function outcomeOf(action: () => unknown): Outcome {
  checkFunction("first argument", action);
  try {
    action();
    return undefined;
  } catch (error) {
    return { error };
  }
}

async function eventualOutcomeOf(action: PromiseLike<unknown> | (() => unknown)): Promise<Outcome> {
  const promise = (typeof action === "function" ? action() : action) as PromiseLike<unknown>;
  if (typeof promise?.then !== "function") {
    throw typeError(typeof action === "function" ? "ERR_INVALID_RETURN_VALUE" : "ERR_INVALID_ARG_TYPE", `Expected a promise, but got ${show(promise)}`);
  }
  return promise.then(() => undefined, (error) => ({ error }));
}

function expectError(operator: string, outcome: Outcome, expected: Expected | string | undefined, message?: Message): void {
  if (typeof expected === "string") {
    // A string in this place is the assertion's message, and checks nothing.
    if (outcome && (outcome.error === expected || (outcome.error as Error)?.message === expected)) {
      throw typeError("ERR_AMBIGUOUS_ARGUMENT", `The string ${show(expected)} is taken as a message. To check the error, pass { message } or a RegExp`);
    }
    return expectError(operator, outcome, undefined, expected);
  }
  if (!outcome) {
    const name = (expected as Error | undefined)?.name;
    const missing = `Missing expected ${operator === "throws" ? "exception" : "rejection"}${name ? ` (${name})` : ""}`;
    raise(undefined, { expected, operator, message: missing + (message ? `: ${message}` : ".") });
  }
  const problem = expected === undefined || expected === null ? undefined : mismatch(outcome.error, expected);
  if (problem) raise(message, { actual: outcome.error, expected, operator, message: problem });
}

function expectNoError(operator: string, outcome: Outcome, expected: Expected | string | undefined, message?: Message): void {
  if (typeof expected === "string") return expectNoError(operator, outcome, undefined, expected);
  if (!outcome) return;
  if (expected && mismatch(outcome.error, expected)) throw outcome.error;
  const unwanted = `Got unwanted ${operator === "doesNotThrow" ? "exception" : "rejection"}${message ? `: ${message}` : "."}`;
  raise(undefined, { actual: outcome.error, expected, operator, message: `${unwanted}\nActual message: "${(outcome.error as Error)?.message}"` });
}

/** Says how an error differs from what was expected, if it does. */
function mismatch(error: unknown, expected: Expected): string | undefined {
  if (expected instanceof RegExp) return expected.test(String(error)) ? undefined : matchMessage(String(error), expected, true);
  if (typeof expected !== "function") return propertyMismatch(error, expected);
  if (expected.prototype && error instanceof expected) return undefined;
  if (expected === Error || expected.prototype instanceof Error) return `The error is expected to be an instance of "${expected.name}". Received ${show(error)}`;
  const verdict: unknown = expected.call({}, error);
  return verdict === true ? undefined : `The validation function is expected to return "true". Received ${show(verdict)}\n\nCaught error:\n\n${show(error)}`;
}

function propertyMismatch(error: unknown, expected: object): string | undefined {
  const keys = typeof expected === "object" ? [...Object.keys(expected), ...(expected instanceof Error ? ["name", "message"] : [])] : [];
  if (keys.length === 0) throw typeError("ERR_INVALID_ARG_VALUE", `The expected error must be a class, a RegExp, a function or an object with properties, not ${show(expected)}`);
  const thrown = typeof error === "object" && error !== null ? error : {};
  const found: Record<string, unknown> = {};
  const wanted: Record<string, unknown> = {};
  for (const key of keys) {
    const value: unknown = Reflect.get(thrown, key);
    const pattern: unknown = Reflect.get(expected, key);
    if (key in thrown) found[key] = value;
    wanted[key] = typeof value === "string" && pattern instanceof RegExp && pattern.test(value) ? value : pattern;
  }
  if (isDeepEqual(found, wanted, true)) return undefined;
  return new AssertionError({ actual: thrown === error ? found : error, expected: wanted, operator: "deepStrictEqual" }).message;
}
