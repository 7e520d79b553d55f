/** What a throw says about itself. */
export interface Failure {
  message: string;
  stack: string;
}

/** Describes any thrown value, even one whose getters throw. */
export function describeThrown(thrown: unknown): Failure {
  try {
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
