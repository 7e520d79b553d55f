// The patterns that extism-js refuses or matches wrongly, and that no bridge covers.
// internal/build/bundle/pattern.go says the same of literals, and one test holds both to the same cases.

import { maxDepth } from "./limits.ts";
import { choicesAround, type Group, nameOf, outermostLoop, parsePattern, type Pattern, targetOf } from "./pattern.ts";

/** extism-js copies the body of a group under + or {n,m}, so each level doubles the compiled pattern. */
const maxCountedDepth = 12;

/** Neither engine takes more. */
const maxCaptures = 254;

const suspect = /\(\?[ims<-]|\\[1-9pP]|\)[+{]/;

/** Returns what a pattern has that cannot run on a host, or undefined. */
export function refusalOf(source: string, isUnicode: boolean): string | undefined {
  if (source.length <= maxDepth && !suspect.test(source)) return undefined;
  const pattern = parsePattern(source);
  if (pattern.captures.length > maxCaptures) return `more than ${maxCaptures} capturing groups`;
  return nestingRefusal(pattern) ?? nameRefusal(pattern) ?? tokenRefusal(pattern, isUnicode);
}

function nestingRefusal({ groups }: Pattern): string | undefined {
  for (const inner of groups) {
    let depth = 0;
    let counted = 0;
    for (let group = inner; group.parent; group = group.parent.group) {
      if (++depth > maxDepth) return `groups nested more than ${maxDepth} deep`;
      if (group.repeat && group.repeat !== "*" && ++counted > maxCountedDepth) return `repeated groups nested more than ${maxCountedDepth} deep`;
    }
  }
  return undefined;
}

function nameRefusal(pattern: Pattern): string | undefined {
  const seen = new Set<string>();
  for (const capture of pattern.captures) {
    const name = nameOf(pattern, capture);
    if (name === undefined) continue;
    if (seen.has(name)) return `two groups named ${name}`;
    seen.add(name);
  }
  return undefined;
}

function tokenRefusal(pattern: Pattern, isUnicode: boolean): string | undefined {
  for (const [index, text] of pattern.tokens.entries()) {
    if (text[0] !== "(" && text[0] !== "[" && text[0] !== "\\") continue;
    if (/^\(\?[ims-]+:/.test(text)) return `the modifiers ${text}…)`;
    const property = isUnicode && /\\[pP]\{(?:\w+=(?:Unknown|Zzzz)|Basic_Emoji|Emoji_Keycap_Sequence|RGI_\w+)\}/.exec(text);
    if (property) return `the property ${property[0]}`;
    const target = targetOf(pattern, text);
    if (target && maySeeEarlierTurn(target, index)) return `a reference, ${text}, to a group that the last turn of a loop may not have set`;
  }
  return undefined;
}

/** extism-js keeps a capture from one turn of a loop to the next, where the standard clears it. */
function maySeeEarlierTurn(capture: Group, reference: number): boolean {
  const loop = outermostLoop(capture);
  if (loop && reference > loop.start && reference < capture.end) return true;
  return choicesAround(capture).some(({ start, end }) => reference < start || reference >= end);
}
