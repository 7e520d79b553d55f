/** Gives a value that JSON can hold, because a log line must never fail a call. */
export function loggable(value: unknown): unknown {
  const plain = (_key: string, member: unknown): unknown => {
    if (member instanceof Map || member instanceof Set) return [...member];
    return member instanceof Error || typeof member === "bigint" || typeof member === "symbol" ? String(member) : member;
  };
  try {
    const json: string | undefined = JSON.stringify(value, plain);
    return json === undefined ? undefined : JSON.parse(json);
  } catch (error) {
    return `(cannot be shown: ${error instanceof Error ? error.message : "it throws"})`;
  }
}
