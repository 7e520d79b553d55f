import { describeThrown, type Failure } from "../web/thrown.ts";
import { engine, layout } from "./engine.ts";

export type { Failure };

const outOfMemory = `InternalError: out of memory: the heap is capped at ${layout.heapLimit >> 20} MiB`;

/** Is describeThrown, but it names the cap if the heap was full. */
export function describe(thrown: unknown): Failure {
  const failure = describeThrown(thrown);
  // The engine throws null when it has no room even for the error.
  const ranOut = thrown === null ? engine.gc() > layout.heapLimit : failure.message === "InternalError: out of memory";
  return ranOut ? { message: outOfMemory, stack: failure.stack } : failure;
}
