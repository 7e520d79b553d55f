import { engine, layout } from "./engine.ts";

/** What a throw says about itself. */
export interface Failure {
  message: string;
  stack: string;
}

const outOfMemory = `InternalError: out of memory: the heap is capped at ${layout.heapLimit >> 20} MiB`;

function ranOutOfMemory(thrown: unknown): boolean {
  // The engine throws null when it has no room even for the error.
  if (thrown === null) return engine.gc() > layout.heapLimit;
  return thrown instanceof Error && thrown.message === "out of memory" && thrown.name === "InternalError";
}

/** Describes any thrown value, even one whose getters throw. */
export function describe(thrown: unknown): Failure {
  try {
    if (ranOutOfMemory(thrown)) return { message: outOfMemory, stack: programStack((thrown as Error | null)?.stack) };
    if (thrown instanceof Error) return { message: String(thrown) || "Error", stack: programStack(thrown.stack) };
    const text = typeof thrown === "object" ? JSON.stringify(thrown) : String(thrown);
    return { message: `Uncaught ${text}`, stack: "" };
  } catch {
    return { message: `Uncaught ${typeof thrown} that cannot be printed`, stack: "" };
  }
}

/** Drops the frames that are not the program's own. */
function programStack(stack: unknown): string {
  if (typeof stack !== "string") return "";
  return stack
    .split("\n")
    .filter((line) => line.startsWith("    at ") && !line.includes("(<prelude>") && !line.endsWith("(native)"))
    .join("\n");
}
