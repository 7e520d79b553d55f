// Describes the errors behind an error: its cause, and the members of an AggregateError.

const mostErrors = 20;
const longestText = 2000;

/** Cuts between words, since half of a secret would not be masked. */
function shorten(text: string): string {
  return text.length <= longestText ? text : `${text.slice(0, longestText).replace(/[^\s",]*$/, "")}…`;
}

function textOf(value: unknown): string {
  const isData = typeof value === "string" || (typeof value === "object" && !(value instanceof Error));
  if (!isData) return String(value);
  const seen = new Set<unknown>();
  return JSON.stringify(value, (_key, member: unknown) => {
    if (typeof member === "bigint" || member instanceof Error) return String(member);
    if (typeof member !== "object" || member === null) return member;
    return seen.has(member) ? "(repeated)" : (seen.add(member), member);
  });
}

/** Returns lines to follow an error's stack, each after a line break. `clean` takes secrets out of a text. */
export function describeCauses(thrown: unknown, framesOf: (error: Error) => string, clean: (text: string) => string = String): string {
  const seen = new Set<unknown>([thrown]);
  let text = "";
  let count = 0;

  function show(label: string, read: () => unknown, member: string): void {
    if (++count > mostErrors) return;
    try {
      const value = read();
      text += `\n${label} ${shorten(clean(textOf(value)))}`;
      if (!(value instanceof Error)) return;
      if (seen.has(value)) return void (text += " (shown above)");
      seen.add(value);
      const frames = clean(framesOf(value)).split("\n");
      for (const frame of frames) if (/^ {4}at .*\d\)?$/.test(frame) && !frame.includes("(<prelude>")) text += `\n${frame}`;
      showBehind(value, member);
    } catch {
      text += `\n${label} a value that cannot be printed`;
    }
  }

  /** `member` names the member of an AggregateError that the error belongs to, such as "error 1 of 2, ". */
  function showBehind(error: Error, member: string): void {
    const errors: unknown = error instanceof AggregateError ? error.errors : undefined;
    if (Array.isArray(errors)) {
      errors.forEach((each: unknown, index) => {
        const name = `${member}error ${index + 1} of ${errors.length}`;
        show(`${name}:`, () => each, `${name}, `);
      });
    }
    if (error.cause !== undefined) show(`${member}caused by`, () => error.cause, member);
  }

  try {
    if (thrown instanceof Error) showBehind(thrown, "");
  } catch {
    // Its getters throw.
  }
  return count > mostErrors ? `${text}\nand more, which are left out` : text;
}
