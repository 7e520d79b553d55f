// Node's own formatter, which the library extracts from Node's source.

import { removePlaceholder } from "./atomics.ts"; // first, so that it runs before the library
import library from "node-inspect-extracted/dist/inspect.js";

removePlaceholder();

export interface InspectOptions {
  breakLength?: number;
  colors?: boolean;
  compact?: boolean | number;
  customInspect?: boolean;
  depth?: number | null;
  getters?: boolean | "get" | "set";
  maxArrayLength?: number | null;
  maxStringLength?: number | null;
  numericSeparator?: boolean;
  showHidden?: boolean;
  sorted?: boolean | ((a: string, b: string) => number);
}

interface Inspect {
  (value: unknown, options?: InspectOptions): string;
  (value: unknown, showHidden?: boolean, depth?: number | null, colors?: boolean): string;
  readonly custom: unique symbol;
  defaultOptions: InspectOptions;
}

const custom = Symbol.for("nodejs.util.inspect.custom");

/**
 * Calls the library while every error shows as a copy with the given stack. The library takes an
 * error's name and message from its stack, where V8 has them and QuickJS does not.
 */
export function withStacks(stackOf: (error: Error) => string, action: () => string): string {
  if (custom in Error.prototype) return action();
  const copies = new Map<Error, Error>();
  function copy(this: Error): Error {
    if (!copies.has(this)) {
      const members = { ...Object.getOwnPropertyDescriptors(this), stack: { value: stackOf(this) }, [custom]: { value: undefined } };
      copies.set(this, Object.setPrototypeOf(Object.defineProperties(new Error(), members), Object.getPrototypeOf(this)));
    }
    return copies.get(this) as Error;
  }
  Object.defineProperty(Error.prototype, custom, { value: copy, configurable: true });
  try {
    return action();
  } finally {
    Reflect.deleteProperty(Error.prototype, custom);
  }
}

function fullStack(error: Error): string {
  const stack = `${error.stack ?? ""}`.trimEnd();
  return /^\s+at |^$/.test(stack) ? `${Error.prototype.toString.call(error)}\n${stack}`.trimEnd() : stack;
}

function withFullStacks<Format>(original: Format & Function): Format {
  return new Proxy(original, { apply: (target, self, args) => withStacks(fullStack, () => Reflect.apply(target, self, args)) });
}

export const inspect: Inspect = withFullStacks(library.inspect);
export const format: (...values: unknown[]) => string = withFullStacks(library.format);
export const formatWithOptions: (options: InspectOptions, ...values: unknown[]) => string = withFullStacks(library.formatWithOptions);
export const stripVTControlCharacters: (text: string) => string = library.stripVTControlCharacters;
