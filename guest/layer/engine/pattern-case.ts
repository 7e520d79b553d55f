// With the flags i and u together, extism-js does not fold the case of \p outside a class, lets [\W] match "s" and "k",
// and does not take "ſ" and the Kelvin sign for word characters at \b.

import { parsePattern } from "./pattern.ts";

const notWord = "\\0-\\/:-@\\[-\\^`\\{-\\u017e\\u0180-\\u2129\\u212b-\\u{10ffff}";

/** Returns a pattern with the same meaning and the same groups, which extism-js matches correctly. */
export function withExplicitCase(source: string): string {
  const rewrite = (text: string): string => {
    if (text === "\\b") return "(?:(?<=\\w)(?!\\w)|(?<!\\w)(?=\\w))";
    if (text === "\\B") return "(?:(?<=\\w)(?=\\w)|(?<!\\w)(?!\\w))";
    if (text.startsWith("\\p") || text.startsWith("\\P")) return `[${text}]`;
    return text[0] === "[" ? text.replace(/\\[^]/g, (escape) => (escape === "\\W" ? notWord : escape)) : text;
  };
  return parsePattern(source).tokens.map(rewrite).join("");
}
