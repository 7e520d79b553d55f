// process.stdout and process.stderr: as much of a writable stream as a pipe needs, without the weight of node:stream.

import { toBytes } from "./arguments.ts";
import { nextTick } from "./next-tick.ts";

type Listener = (...args: never[]) => void;
type Done = () => void;

export interface Output {
  readonly isTTY: boolean;
  readonly writable: boolean;
  write(chunk: string | Uint8Array, encoding?: string | Done, done?: Done): boolean;
  end(chunk?: string | Uint8Array | Done, encoding?: string | Done, done?: Done): Output;
  on(name: string, listener: Listener): Output;
  once(name: string, listener: Listener): Output;
  off(name: string, listener: Listener): Output;
  emit(name: string, ...args: unknown[]): boolean;
}

/** Returns a stream that logs each write. It stays open after its end, since the next call needs it too. */
export function outputTo(level: "log" | "error"): Output {
  let entries: { name: string; listener: Listener; once: boolean }[] = [];
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  const named = (name: string): typeof entries => entries.filter((entry) => entry.name === name);
  const adder = (once: boolean) => (name: string, listener: Listener): Output => (entries.push({ name, listener, once }), output);
  const off = (name: string, listener: Listener): Output => ((entries = entries.filter((entry) => entry.name !== name || entry.listener !== listener)), output);
  const aliases = { addListener: adder(false), prependListener: adder(false), removeListener: off, listenerCount: (name: string) => named(name).length };
  const output: Output = {
    ...aliases,
    isTTY: false,
    writable: true,
    on: adder(false),
    once: adder(true),
    off,
    emit(name, ...args) {
      const called = named(name);
      entries = entries.filter((entry) => entry.name !== name || !entry.once);
      for (const { listener } of called) Reflect.apply(listener, output, args);
      return called.length > 0;
    },
    write(chunk, encoding, done) {
      const bytes = toBytes("chunk", chunk, typeof encoding === "string" ? encoding : undefined);
      const text = (decoder ??= new TextDecoder()).decode(bytes, { stream: true });
      if (text) console[level](text.replace(/\n$/, ""));
      const callback = typeof encoding === "function" ? encoding : done;
      if (callback) nextTick(callback);
      return true;
    },
    end(chunk, encoding, done) {
      if (chunk && typeof chunk !== "function") output.write(chunk, typeof encoding === "string" ? encoding : undefined);
      const callback = [chunk, encoding, done].find((argument) => typeof argument === "function");
      nextTick(() => (callback?.(), output.emit("finish")));
      return output;
    },
  };
  return output;
}
