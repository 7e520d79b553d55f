// What Node's EventEmitter has gained since the library was cut from it.

import Library from "events/events.js";
import { nextTick } from "./next-tick.ts";

type Name = string | symbol;
interface Emitter {
  [captures]?: boolean;
  [captureRejectionSymbol]?(error: unknown, name: Name, ...args: unknown[]): void;
  emit(name: Name, ...args: unknown[]): boolean;
  rawListeners(name: Name): (Function & { listener?: Function })[];
}

export const errorMonitor: unique symbol = Symbol("events.errorMonitor");
export const captureRejectionSymbol: unique symbol = Symbol.for("nodejs.rejection");
const captures = Symbol("kCapture");

/** A plain function, which older code calls without new. */
export function EventEmitter(this: Emitter, options?: { captureRejections?: boolean }): void {
  Library.call(this);
  if (options?.captureRejections || EventEmitter.captureRejections) Object.defineProperty(this, captures, { value: true, writable: true });
}
EventEmitter.captureRejections = false;
EventEmitter.prototype = Object.defineProperty(Library.prototype, "constructor", { value: EventEmitter });
Object.defineProperty(EventEmitter, "defaultMaxListeners", Object.getOwnPropertyDescriptor(Library, "defaultMaxListeners")!);

const { emit, listenerCount, rawListeners } = Library.prototype;

function reportRejection(emitter: Emitter, error: unknown, name: Name, args: unknown[]): void {
  if (emitter[captureRejectionSymbol]) return emitter[captureRejectionSymbol](error, name, ...args);
  emitter[captures] = false; // or a listener for errors that rejects would be called for ever
  try {
    emitter.emit("error", error);
  } finally {
    emitter[captures] = true;
  }
}

function unhandled(value: unknown): unknown {
  if (value instanceof Error) return value;
  const shown = typeof value === "string" ? `'${value}'` : typeof value === "object" && value !== null ? "an object; see context" : String(value);
  return Object.assign(new Error(`Unhandled error. (${shown})`), { code: "ERR_UNHANDLED_ERROR", context: value });
}

Object.assign(Library.prototype, {
  emit(this: Emitter, name: Name, ...args: unknown[]): boolean {
    if (name === "error") {
      if (listenerCount.call(this, errorMonitor) > 0) this.emit(errorMonitor, ...args);
      if (listenerCount.call(this, name) === 0) throw unhandled(args[0]);
    }
    if (!this[captures]) return emit.call(this, name, ...args);
    const listeners: Function[] = rawListeners.call(this, name);
    for (const listener of listeners) {
      const result = listener.apply(this, args);
      if (typeof result?.then === "function") result.then(undefined, (error: unknown) => nextTick(reportRejection, this, error, name, args));
    }
    return listeners.length > 0;
  },
  listenerCount(this: Emitter, name: Name, listener?: Function): number {
    if (!listener) return listenerCount.call(this, name);
    return this.rawListeners(name).filter((known) => known === listener || known.listener === listener).length;
  },
});
