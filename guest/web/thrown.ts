/** What a throw says about itself. */
export interface Failure {
  message: string;
  stack: string;
}

/** Describes any thrown value, even one whose getters throw. */
export function describeThrown(thrown: unknown): Failure {
  try {
    if (thrown instanceof Error) return { message: String(thrown) || "Error", stack: programStack(thrown) };
    const text = typeof thrown === "object" ? JSON.stringify(thrown) : String(thrown);
    return { message: `Uncaught ${text}`, stack: "" };
  } catch {
    return { message: `Uncaught ${typeof thrown} that cannot be printed`, stack: "" };
  }
}

/** Returns an error's stack without its name and message, which may quote another stack. */
export function framesOf({ stack, message }: Error): string {
  if (typeof stack !== "string") return "";
  const quoted = typeof message === "string" && message.includes("\n") ? stack.indexOf(message) : -1;
  const start = `\n${stack}`.indexOf("\n    at ", quoted < 0 ? 0 : quoted + message.length);
  return start < 0 ? "" : stack.slice(start);
}

/** Drops the frames that are not the program's own. */
function programStack(error: Error): string {
  return framesOf(error)
    .split("\n")
    .filter((line) => line.startsWith("    at ") && !line.includes("(<prelude>") && !line.endsWith("(native)"))
    .join("\n");
}
