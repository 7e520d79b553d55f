// https://nodejs.org/api/events.html. The library's class is a plain function, which older code calls without new.

import Library from "events/events.js";
import { abortError } from "./internal/arguments.ts";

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
  listenerCount(name: Name): number;
  getMaxListeners(): number;
  setMaxListeners(count: number): this;
}

export const EventEmitter: { new (): EventEmitter; prototype: EventEmitter; defaultMaxListeners: number } = Library;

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

export function once(source: Source, name: Name, options?: { signal?: AbortSignal }): Promise<Parameters<Listener>> {
  return new Promise((resolve, reject) => {
    const receive: Listener = (...args) => {
      stop();
      resolve(args);
    };
    const stop = watch(source, name, options?.signal, receive, reject);
  });
}

export function on(source: Source, name: Name, options?: { signal?: AbortSignal; close?: Name[] }): AsyncIterableIterator<Parameters<Listener>> {
  const queue: unknown[][] = [];
  let ending: { error: unknown } | "closed" | undefined;
  let wake = (): void => {};
  const end = (how: typeof ending): void => {
    ending ??= how;
    removers.forEach((remove) => remove());
    wake();
  };
  const receive: Listener = (...args) => {
    queue.push(args);
    wake();
  };
  const removers = [
    watch(source, name, options?.signal, receive, (error) => end({ error })),
    ...(options?.close ?? []).map((closer) => listen(source, closer, () => end("closed"))),
  ];
  async function* drain(): AsyncGenerator<unknown[]> {
    for (;;) {
      const next = queue.shift();
      if (next) yield next;
      else if (ending === "closed") return;
      else if (ending) throw ending.error;
      else await new Promise<void>((resolve) => (wake = resolve));
    }
  }
  const events = drain();
  return {
    next: () => events.next(),
    return() {
      end("closed");
      return events.return(undefined);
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

export default Object.assign(EventEmitter, { EventEmitter, once, on, listenerCount, getEventListeners, setMaxListeners });
