// https://nodejs.org/api/events.html

import { abortError, refuseOptions } from "./internal/arguments.ts";
import { captureRejectionSymbol, EventEmitter as Emitter, errorMonitor } from "./internal/emitter.ts";

export { captureRejectionSymbol, errorMonitor };

type Name = string | symbol;
// oxlint-disable-next-line no-explicit-any -- a listener declares its own arguments
type Listener = (...args: any[]) => void;
type Source = EventEmitter | EventTarget;

export interface EventEmitter {
  on(name: Name, listener: Listener): this;
  once(name: Name, listener: Listener): this;
  off(name: Name, listener: Listener): this;
  addListener(name: Name, listener: Listener): this;
  prependListener(name: Name, listener: Listener): this;
  prependOnceListener(name: Name, listener: Listener): this;
  removeListener(name: Name, listener: Listener): this;
  removeAllListeners(name?: Name): this;
  emit(name: Name, ...args: unknown[]): boolean;
  eventNames(): Name[];
  listeners(name: Name): Listener[];
  rawListeners(name: Name): Listener[];
  listenerCount(name: Name, listener?: Listener): number;
  getMaxListeners(): number;
  setMaxListeners(count: number): this;
}

interface EventEmitterClass {
  new (options?: { captureRejections?: boolean }): EventEmitter;
  prototype: EventEmitter;
  defaultMaxListeners: number;
  captureRejections: boolean;
}

export const EventEmitter = Emitter as unknown as EventEmitterClass;

/** Adds a listener, and returns the function that removes it. */
function listen(source: Source, name: Name, listener: Listener): () => void {
  if ("on" in source) {
    source.on(name, listener);
    return () => source.removeListener(name, listener);
  }
  source.addEventListener(name as string, listener);
  return () => source.removeEventListener(name as string, listener);
}

/** Listens until an error, an abort or a call of the returned function. */
function watch(source: Source, name: Name, signal: AbortSignal | undefined, receive: Listener, fail: (error: unknown) => void): () => void {
  if (signal?.aborted) throw abortError(signal);
  const removers = [listen(source, name, receive)];
  const stop = (): void => removers.forEach((remove) => remove());
  const end = (error: unknown): void => {
    stop();
    fail(error);
  };
  if (name !== "error" && "on" in source) removers.push(listen(source, "error", end));
  if (signal) removers.push(listen(signal, "abort", () => end(abortError(signal))));
  return stop;
}

export async function once(source: Source, name: Name, options?: { signal?: AbortSignal }): Promise<Parameters<Listener>> {
  return new Promise((resolve, reject) => {
    const receive: Listener = (...args) => {
      stop();
      resolve(args);
    };
    const stop = watch(source, name, options?.signal, receive, reject);
  });
}

export function on(source: Source, name: Name, options?: { signal?: AbortSignal; close?: Name[] }): AsyncIterableIterator<Parameters<Listener>> {
  refuseOptions("events.on", options, ["highWaterMark", "highWatermark", "lowWaterMark", "lowWatermark"]);
  type Step = IteratorResult<unknown[]>;
  const finished: Step = { value: undefined, done: true };
  const queue: unknown[][] = [];
  const readers: { resolve(step: Step): void; reject(error: unknown): void }[] = [];
  let failure: { error: unknown } | undefined;
  let isClosed = false;
  const close = (): void => {
    isClosed = true;
    removers.forEach((remove) => remove());
    for (const reader of readers.splice(0)) reader.resolve(finished);
  };
  const fail = (error: unknown): void => {
    if (readers.length > 0) readers.shift()!.reject(error);
    else failure = { error };
    close();
  };
  const receive: Listener = (...args) => (readers.length > 0 ? readers.shift()!.resolve({ value: args, done: false }) : queue.push(args));
  const removers = [watch(source, name, options?.signal, receive, fail), ...(options?.close ?? []).map((closer) => listen(source, closer, close))];
  return {
    next: () =>
      new Promise((resolve, reject) => {
        if (queue.length > 0) return resolve({ value: queue.shift()!, done: false });
        if (failure) reject(failure.error);
        else if (isClosed) resolve(finished);
        else readers.push({ resolve, reject });
        failure = undefined;
      }),
    async return() {
      close();
      return finished;
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

export function listenerCount(emitter: EventEmitter, name: Name): number {
  return emitter.listenerCount(name);
}

export function getEventListeners(emitter: EventEmitter, name: Name): Listener[] {
  return emitter.listeners(name);
}

/** An EventTarget has no limit to set. */
export function setMaxListeners(count: number, ...sources: Source[]): void {
  if (sources.length === 0) EventEmitter.defaultMaxListeners = count;
  for (const source of sources) if ("on" in source) source.setMaxListeners(count);
}

export default Object.assign(EventEmitter, { EventEmitter, once, on, listenerCount, getEventListeners, setMaxListeners, errorMonitor, captureRejectionSymbol });
