// Node's own formatter, which the library extracts from Node's source.

import { lendSources, restoreBuiltIns } from "./inspect-setup.ts"; // first, so that it runs before the library
import library from "node-inspect-extracted/dist/inspect.js";
import { refuseOptions } from "./arguments.ts";

restoreBuiltIns();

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

type Hook = [prototype: object, show: (this: never) => unknown];

/** Calls the library while each prototype has its hook, unless the program has given it one. */
function withHooks(hooks: Hook[], action: () => string): string {
  const added = hooks.filter(([prototype, value]) => !(custom in prototype) && Reflect.defineProperty(prototype, custom, { value, configurable: true }));
  const takeBackSources = lendSources();
  try {
    return action();
  } finally {
    takeBackSources();
    for (const [prototype] of added) Reflect.deleteProperty(prototype, custom);
  }
}

/** Calls the library while every error shows as a copy with the given stack. */
export function withStacks(stackOf: (error: Error) => string, action: () => string): string {
  const copies = new Map<Error, Error>();
  function copy(this: Error): Error {
    if (!copies.has(this)) {
      const members = { ...Object.getOwnPropertyDescriptors(this), stack: { value: stackOf(this) }, [custom]: { value: undefined } };
      copies.set(this, Object.setPrototypeOf(Object.defineProperties(new Error(), members), Object.getPrototypeOf(this)));
    }
    return copies.get(this) as Error;
  }
  return withHooks([[Error.prototype, copy]], action);
}

/** No script can see into these, and the library would call them pending or empty. */
const unknowns: Hook[] = [
  [Promise.prototype, () => "Promise { <state unknown> }"],
  [Object.getPrototypeOf(new Map().keys()), () => "[Map Iterator] { <items unknown> }"],
  [Object.getPrototypeOf(new Set().keys()), () => "[Set Iterator] { <items unknown> }"],
];

/** `optionsAt` is the place of the options among the arguments. */
function corrected<Format>(original: Format & Function, optionsAt: number = -1): Format {
  return new Proxy(original, {
    apply(target, self, args) {
      refuseOptions("util.inspect", args[optionsAt], ["showProxy"]);
      return withHooks(unknowns, () => Reflect.apply(target, self, args));
    },
  });
}

export const inspect: Inspect = corrected(library.inspect, 1);
export const format: (...values: unknown[]) => string = corrected(library.format);
export const formatWithOptions: (options: InspectOptions, ...values: unknown[]) => string = corrected(library.formatWithOptions, 0);
export const stripVTControlCharacters: (text: string) => string = library.stripVTControlCharacters;
