// A program's top level runs in the compiler, where there is no host. If it runs again in an instance, it has none there either.

/** The console's lines so far. Undefined once the program has loaded. */
let logs: { level: string; text: string }[] | undefined = [];

let refused: { thrown: unknown } | undefined;

const maxLogs = 1000;

/** Tells whether the top level is still running. */
export function isLoading(): boolean {
  return logs !== undefined;
}

/** Keeps a line for the compiler to show. */
export function keepLog(level: string, text: string): void {
  if (logs && logs.length < maxLogs) logs.push({ level, text });
}

/** Ends the loading, and gives the lines that were kept. */
export function endLoading(): unknown {
  const kept = logs;
  logs = undefined;
  return kept;
}

/** Throws unless there is a host to call. */
export function requireHost(what: string): void {
  if (!logs) return;
  const thrown = new Error(`${what} needs the host, but top-level code runs while the module is built; move it into a function`);
  refused ??= { thrown };
  throw thrown;
}

/** Returns the first throw of requireHost. It fails the build even if it was caught, since under extism-js it is a trap. */
export function refusedAtLoad(): { thrown: unknown } | undefined {
  return refused;
}
