// Gives an error's stack the first line that it has in Node: the name and the message, as they are when the stack is first read.
//
// In our engine, the stack is an accessor on Error.prototype, whose setter refuses all but a string and makes the property
// enumerable. In extism-js it is an own property, and only Error.prepareStackTrace sees each new error.

import { isBridge, replaceMethods } from "./replace.ts";

interface CallSite {
  getFunctionName(): string | null;
  getFileName(): string | null;
  getLineNumber(): number;
  getColumnNumber(): number;
  isNative(): boolean;
}

const { isError, captureStackTrace } = Error as unknown as { isError(value: unknown): boolean; captureStackTrace(target: object, above: unknown): void };
const { toString } = Error.prototype;

/** Leaves alone what is not a list of frames, as from a library's own prepareStackTrace. */
function withHeading(error: object, frames: unknown): unknown {
  if (typeof frames !== "string" || (frames !== "" && !frames.startsWith("    at "))) return frames;
  try {
    return `${toString.call(error)}${frames && "\n"}${frames.trimEnd()}`;
  } catch {
    return frames; // its name or its message throws
  }
}

function setStack(this: object, value: unknown): void {
  Object.defineProperty(this, "stack", { value, writable: true, enumerable: !isError(this), configurable: true });
}

function wrapAccessor(framesOf: () => unknown): void {
  const stacks = new WeakMap<object, unknown>();
  function get(this: object): unknown {
    if (!isError(this)) return framesOf.call(this);
    if (!stacks.has(this)) stacks.set(this, withHeading(this, framesOf.call(this)));
    return stacks.get(this);
  }
  Object.defineProperty(Error.prototype, "stack", { get, set: setStack });
}

function formatSite(site: CallSite): string {
  const place = site.isNative() ? "native" : `${site.getFileName()}:${site.getLineNumber()}:${site.getColumnNumber()}`;
  return `    at ${site.getFunctionName() || "<anonymous>"} (${place})\n`;
}

let isCapturing = false;

/** The engine keeps a stack that the hook has defined, except in captureStackTrace. */
function prepare(error: object, sites: CallSite[]): unknown {
  if (isCapturing) return sites.map(formatSite).join("");
  if (!isError(error) || Object.hasOwn(error, "stack")) return "";
  let stack: unknown;
  const get = (): unknown => (stack ??= withHeading(error, sites.map(formatSite).join("")));
  return void Reflect.defineProperty(error, "stack", { get, set: setStack, configurable: true });
}

/** Sets our hook whenever the program has none of its own. */
function keepHook(): void {
  const { set } = Object.getOwnPropertyDescriptor(Error, "prepareStackTrace")!;
  let programs: unknown;
  const choose = (hook: unknown): void => set!.call(Error, typeof (programs = hook) === "function" ? hook : prepare);
  Object.defineProperty(Error, "prepareStackTrace", { get: () => programs, set: choose });
  choose(undefined);
}

function capture(target: object, above?: unknown): void {
  isCapturing = true;
  try {
    captureStackTrace(target, typeof above === "function" ? above : capture);
  } finally {
    isCapturing = false;
  }
  const frames: unknown = Object.getOwnPropertyDescriptor(target, "stack")?.value;
  if (typeof frames !== "string") return;
  let stack: unknown;
  const set = function (this: object, value: unknown): void {
    Object.defineProperty(this, "stack", { value, writable: true, configurable: true });
  };
  Reflect.defineProperty(target, "stack", { get: () => (stack ??= withHeading(target, frames)), set });
}

if (!isBridge(captureStackTrace)) {
  const framesOf = Object.getOwnPropertyDescriptor(Error.prototype, "stack")?.get;
  if (framesOf) wrapAccessor(framesOf);
  else keepHook();
  replaceMethods(Error, { captureStackTrace: capture });
}
