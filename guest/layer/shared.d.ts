import type { PdkContext, PdkSession, RouteResponse, ToolResult } from "../pdk/types.d.ts";
import type { EventLoop } from "./event-loop.ts";

/** The exports of a bundle: three for a package, and the last two for a test file. */
export type Calls = Record<"callInit" | "callRoute" | "callTool" | "handleRoute" | "handleTool", (...args: unknown[]) => unknown>;

/** Runs each kind of call, and may change what goes in and what comes out. */
export interface CallGuard {
  init(work: (ctx: PdkContext) => Promise<unknown>, ctx: PdkContext): Promise<unknown>;
  tool(work: (ctx: PdkContext) => Promise<ToolResult>, ctx: PdkContext): Promise<ToolResult>;
  route(work: () => Promise<RouteResponse>, session: PdkSession): Promise<RouteResponse>;
}

/** What the runtime layer and a package's bundle have in common, under the name `__neuralis`. */
export interface Shared {
  /** Runs one call of a handler. Its timers fire until it has settled, and those that remain are dropped. */
  withinCall<Result>(handler: () => Result | Promise<Result>): Promise<Result>;
  /** The same, but the timers that remain go on in the call that caused it. */
  withinInit<Result>(init: () => Result | Promise<Result>): Promise<Result>;
  /** Fails the running call, if there is one, whatever its handler goes on to return. See `refused` in guest/web/refusal.ts. */
  failCall(error: Error): void;
  /** Resolves once the call has no timer left, or after that many have fired. An interval fires once more. */
  runOutTimers(limit: number): Promise<void> | undefined;
  /** Returns the loop of the call that has just ended, with the timers that it left. */
  finishedLoop(): EventLoop | undefined;
  /** Returns an error's stack without its name and message. */
  framesOf(error: Error): string;
  /** Notes where a timer is being set. Our own dispatcher replaces it. */
  timerOrigin(): Error | undefined;
  /** Returns exports that load the bundle when one of them is first called. */
  deferLoading(load: (module: { exports: Calls }) => void): Calls;
  /** Only a package that uses secrets has one. */
  guard?: CallGuard;
  /** Tells the sandbox that the next request has this `redirect` option. Only our own dispatchers set it. */
  forbidRedirect?(mode: string): void;
  /** Is told of the error that takes the place of one that may hold a secret. Only our own dispatcher sets it. */
  keepCauses?(scrubbed: Error, original: Error, scrub: (text: string) => string): void;
  /** Is told where the timer was set that the loop is about to sleep for. Only our own dispatcher sets it. */
  awaitTimer?(origin: Error | undefined): void;
  /** Asks the host to sleep, where the compiler cannot. Only our own dispatchers set it. */
  sleep?(milliseconds: number): void;
}
