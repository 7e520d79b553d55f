/**
 * Judges tool names by the kernel's predicate, or else by its pattern.
 * @param {Record<string, unknown>} leaf
 * @param {string[]} names
 * @returns {{ Pattern: string, Refused: string[] }}
 */
export default function toolNames({ TOOL_NAME_PATTERN: pattern, isWireSafeToolName: predicate }, names) {
  if (!(pattern instanceof RegExp)) throw new Error("it exports no TOOL_NAME_PATTERN");
  const accepts = typeof predicate === "function" ? predicate : (name) => name.search(pattern) >= 0;
  // The host's own tests use this name.
  if (accepts("hello_ping") !== true) throw new Error("its rule refuses hello_ping");
  return { Pattern: String(pattern), Refused: names.filter((name) => !accepts(name)) };
}
