// Unlike the rest of this folder, this file is part of the package's own bundle.

/** What the runtime layer and the package's bundle have in common. It exists only if the bundle has a layer. */
export interface Shared {
  /** Set by the timers. */
  withinCall?: <Result>(handler: () => Result | Promise<Result>) => Promise<Result>;
  /** Set by the timers. Resolves once the call has no timer left, or after that many have fired. An interval fires once more. */
  runOutTimers?: (limit: number) => Promise<void> | undefined;
}

declare const __neuralis: Shared | undefined;

/** Runs one call of a handler. Its timers fire until it has settled, and those that remain are dropped. */
export function withinCall<Result>(handler: () => Result | Promise<Result>): Result | Promise<Result> {
  return typeof __neuralis === "object" && __neuralis.withinCall ? __neuralis.withinCall(handler) : handler();
}

/** Keeps a call alive for the timers that it has left pending. */
export function runOutTimers(limit: number): Promise<void> | undefined {
  return typeof __neuralis === "object" ? __neuralis.runOutTimers?.(limit) : undefined;
}
