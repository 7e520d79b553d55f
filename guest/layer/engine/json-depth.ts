// Measures the nesting of JSON text. A loop over each character would take several times as long as the parser.

import { maxDepth } from "./limits.ts";

/** The engine's memory for backtracking grows with the length of a match. */
const sliceLength = 1 << 15;

// The engine deletes matches quickly only if it sees its own constructor and exec, which later bridges replace.
const notBrackets = Object.defineProperties(/(?:"[^"\\]*(?:\\[^][^"\\]*)*"|[^[\]{}"]+)+/g, {
  constructor: { value: RegExp.prototype.constructor },
  exec: { value: RegExp.prototype.exec },
});

/** Reports whether JSON text has more than maxDepth levels. After a syntax error it may be wrong, but the parser stops there. */
export function isTooDeepToParse(json: string): boolean {
  if (json.length <= maxDepth || hasFewOpenings(json)) return false;
  let depth = 0;
  let reopening = "";
  for (let start = 0, end; start < json.length; start = end) {
    end = sliceEnd(json, start);
    // The added quote closes a string that the slice cuts. If there is none, it is left over.
    // The space is for a backslash at the very end.
    const brackets = `${reopening}${json.slice(start, end)} "`.replace(notBrackets, "");
    reopening = brackets.endsWith('"') ? "" : '"';
    for (let index = 0; index < brackets.length; index++) {
      const unit = brackets.charCodeAt(index) | 0x20; // folds [ and ] onto { and }
      if (unit === 0x7d) depth--;
      else if (unit === 0x7b && ++depth > maxDepth) return true;
    }
  }
  return false;
}

function hasFewOpenings(json: string): boolean {
  // In either engine, split searches several times faster than indexOf does.
  const count = (opening: string): number => json.split(opening, maxDepth + 2).length - 1;
  const braces = count("{");
  return braces <= maxDepth && braces + count("[") <= maxDepth;
}

/** Returns an end that cuts no escape in two. */
function sliceEnd(json: string, start: number): number {
  const end = start + sliceLength;
  let backslashes = 0;
  while (backslashes < sliceLength && json[end - 1 - backslashes] === "\\") backslashes++;
  return end + (backslashes % 2);
}
