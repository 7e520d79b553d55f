// process.stdout and process.stderr: as much of a writable stream as a pipe needs, without the weight of node:stream.

import { toBytes } from "./arguments.ts";
import { createListeners, type Listeners } from "./listeners.ts";
import { nextTick } from "./next-tick.ts";

type Done = () => void;

export interface Output extends Listeners {
  readonly isTTY: boolean;
  readonly writable: boolean;
  write(chunk: string | Uint8Array, encoding?: string | Done, done?: Done): boolean;
  end(chunk?: string | Uint8Array | Done, encoding?: string | Done, done?: Done): Output;
}

/** Returns a stream that logs each write. It stays open after its end, since the next call needs it too. */
export function outputTo(level: "log" | "error"): Output {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  const output: Output = {
    ...createListeners(),
    isTTY: false,
    writable: true,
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
