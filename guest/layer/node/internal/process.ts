// As much of https://nodejs.org/api/process.html as libraries read. It names no version of Node, so that they do not take the sandbox for Node.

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

export function emitWarning(warning: string | Error): void {
  console.warn(String(warning));
}

export const stdout: Output = outputTo("log");
export const stderr: Output = outputTo("error");

/** The sandbox has no signals and no exit, so no listener is ever called. */
export function on<Self>(this: Self, _event: string, _listener: Function): Self {
  return this;
}

export { on as addListener, on as off, on as once, on as removeListener };
