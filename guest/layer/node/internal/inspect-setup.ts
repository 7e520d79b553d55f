// The inspect library copies built-ins as it loads. These are there for that moment.

import { isClass } from "../../../web/convert.ts";

// It never calls a method of Atomics, which the engine lacks.
const placeholder = {} as Atomics;
globalThis.Atomics ??= placeholder;

// It tells the kind of a function by its source, which a module does not hold.
const starts: Record<string, string> = { AsyncFunction: "async function", GeneratorFunction: "function*", AsyncGeneratorFunction: "async function*" };
const { toString } = Function.prototype;

function sourceOf(this: Function): string {
  const source = toString.call(this);
  if (!source.includes("[native code]")) return source;
  return isClass(this) ? "class {}" : (starts[Reflect.get(this, Symbol.toStringTag)] ?? source);
}

/** Gives functions enough of a source for the library, and returns what undoes that. */
export function lendSources(): () => void {
  const before = Function.prototype.toString;
  Reflect.set(Function.prototype, "toString", sourceOf);
  return () => void Reflect.set(Function.prototype, "toString", before);
}

const takeBackSources = lendSources();

export function restoreBuiltIns(): void {
  takeBackSources();
  if (globalThis.Atomics === placeholder) delete (globalThis as { Atomics?: Atomics }).Atomics;
}
