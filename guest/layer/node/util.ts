// https://nodejs.org/api/util.html

import type { TextDecoder as Decoder } from "../../web/encoding/text-decoder.ts";
import type { TextEncoder as Encoder } from "../../web/encoding/text-encoder.ts";
import { checkFunction } from "./internal/arguments.ts";
import { isDeepEqual } from "./internal/deep-equal.ts";
import { nextTick } from "./internal/next-tick.ts";

export { format, formatWithOptions, inspect, stripVTControlCharacters } from "./internal/inspect.ts";
export * as types from "./util-types.ts";

export type TextDecoder = Decoder;
export const TextDecoder: typeof Decoder = globalThis.TextDecoder;
export type TextEncoder = Encoder;
export const TextEncoder: typeof Encoder = globalThis.TextEncoder;

export function isDeepStrictEqual(a: unknown, b: unknown): boolean {
  return isDeepEqual(a, b, true);
}

export function isArray(value: unknown): value is unknown[] {
  return Array.isArray(value);
}

export function inherits(child: Function, parent: Function): void {
  Object.defineProperty(child, "super_", { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(child.prototype, parent.prototype);
}

export function promisify<Args extends unknown[], Result = void>(
  original: (...args: [...Args, (error: unknown, result: Result) => void]) => void,
): (...args: Args) => Promise<Result>;
export function promisify<Result = unknown>(original: Function): (...args: unknown[]) => Promise<Result>;
export function promisify(original: Function): Function {
  checkFunction("original", original);
  return (
    Reflect.get(original, promisify.custom) ??
    function (this: unknown, ...args: unknown[]) {
      return new Promise((resolve, reject) => {
        original.call(this, ...args, (error: unknown, result: unknown) => (error ? reject(error) : resolve(result)));
      });
    }
  );
}
promisify.custom = Symbol.for("nodejs.util.promisify.custom");

export function callbackify<Args extends unknown[], Result>(
  original: (...args: Args) => Promise<Result>,
): (...args: [...Args, (error: unknown, result: Result) => void]) => void {
  checkFunction("original", original);
  return function (this: unknown, ...args: unknown[]) {
    const callback = args.pop();
    checkFunction("last argument", callback);
    const falsy = (reason: unknown): Error => Object.assign(new Error("Promise was rejected with falsy value"), { code: "ERR_FALSY_VALUE_REJECTION", reason });
    original.apply(this, args as Args).then(
      (result) => nextTick(() => callback.call(this, null, result)),
      (error) => nextTick(() => callback.call(this, error || falsy(error))),
    );
  };
}

export function deprecate<Original extends Function>(original: Original, message: string): Original {
  let warned = false;
  const warn = (): void => {
    if (!warned) console.warn(`DeprecationWarning: ${message}`);
    warned = true;
  };
  return new Proxy(original, {
    apply(target, self, args) {
      warn();
      return Reflect.apply(target, self, args);
    },
    construct(target, args, newTarget) {
      warn();
      return Reflect.construct(target, args, newTarget);
    },
  });
}

/** Node logs only the sections that NODE_DEBUG names, and the sandbox has no environment. */
export function debuglog(_section: string): ((...values: unknown[]) => void) & { enabled: boolean } {
  return Object.assign(() => {}, { enabled: false });
}

export { debuglog as debug };
