// As much of https://nodejs.org/api/process.html as libraries read. It names no version of Node, so that they do not take the sandbox for Node.

import { createListeners } from "./listeners.ts";
import { nextTick } from "./next-tick.ts";
import { type Output, outputTo } from "./output.ts";

export const env: Record<string, string | undefined> = {};
export const argv: string[] = [];
export const execArgv: string[] = [];
export const title: string = "neuralis";
export const version: string = "";
export const versions: Record<string, string | undefined> = {};
export const platform: string = "wasi";
export const arch: string = "wasm32";
export const pid: number = 1;
/** What bundlers set to tell a library that it is not in Node. */
export const browser: boolean = true;

export function cwd(): string {
  return "/";
}

export { nextTick };

export function uptime(): number {
  return performance.now() / 1000;
}

export function hrtime(since: [number, number] = [0, 0]): [number, number] {
  const nanoseconds = Math.round(performance.now() * 1e6) - since[0] * 1e9 - since[1];
  return [Math.floor(nanoseconds / 1e9), nanoseconds % 1e9];
}
hrtime.bigint = (): bigint => BigInt(Math.round(performance.now() * 1e6));

export function emitWarning(warning: string | Error, options?: string | { type?: string; code?: string; detail?: string }, code?: string): void {
  const { type = "Warning", ...details } = typeof options === "object" ? options : { type: typeof options === "string" ? options : undefined, code };
  const error = typeof warning === "string" ? Object.assign(new Error(warning), { name: type }, details) : warning;
  console.warn(String(error));
  nextTick(() => emit("warning", error));
}

export const stdout: Output = outputTo("log");
export const stderr: Output = outputTo("error");

/** Events that Node would emit and the sandbox cannot. Libraries listen for them as a precaution, so that is logged, once, and does not throw. */
const neverEmitted = new Set<string | symbol>(["beforeExit", "exit", "rejectionHandled", "uncaughtException", "uncaughtExceptionMonitor", "unhandledRejection"]);

export const { addListener, emit, listenerCount, listeners, off, on, once, prependListener, removeAllListeners, removeListener } = createListeners((name) => {
  if (neverEmitted.delete(name)) console.warn(`A listener for process's "${String(name)}" is never called in the sandbox; catch errors and finish work within the handler`);
});
