// Measures the nesting of JSON text. A loop over each character would take several times as long as the parser.

import { maxDepth } from "./limits.ts";

/** Small enough that most slices cannot reach the limit, so that their brackets need only be counted. */
const sliceLength = 2048;

/** Reports whether JSON text has more than maxDepth levels. After a syntax error it may be wrong, but the parser stops there. */
export function isTooDeepToParse(json: string): boolean {
  if (json.length <= maxDepth || hasFewOpenings(json)) return false;
  const text = json.replaceAll("\\\\", "").replaceAll('\\"', "");
  let depth = 0;
  let inString = 0;
  for (let start = 0; start < text.length; start += sliceLength) {
    const pieces = text.slice(start, start + sliceLength).split('"');
    let structure = "";
    for (let index = inString, end = pieces.length; index < end; index += 2) {
      const piece = pieces[index];
      if (piece !== ":" && piece !== ",") structure += piece;
    }
    inString = (inString + pieces.length - 1) % 2;
    const opened = count(structure, "[") + count(structure, "{");
    if (depth + opened > maxDepth && depth + deepestIn(structure) > maxDepth) return true;
    depth += opened - count(structure, "]") - count(structure, "}");
  }
  return false;
}

function hasFewOpenings(json: string): boolean {
  let found = 0;
  for (const opening of "[{") {
    for (let at = json.indexOf(opening); at >= 0; at = json.indexOf(opening, at + 1)) {
      if (++found > maxDepth) return false;
    }
  }
  return true;
}

function count(text: string, character: string): number {
  return text.split(character).length - 1;
}

function deepestIn(structure: string): number {
  let depth = 0;
  let deepest = 0;
  for (let index = 0; index < structure.length; index++) {
    const unit = structure.charCodeAt(index) | 0x20; // folds [ and ] onto { and }
    if (unit === 0x7d) depth--;
    else if (unit === 0x7b && ++depth > deepest) deepest = depth;
  }
  return deepest;
}
