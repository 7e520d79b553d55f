// extism-js keeps a capture from an earlier turn of a loop: /(?:(a)|(b))+/ captures "a" as well in "ab".
// A second pattern, with a group around each such alternative, shows which ones the last turn took.

import { type Alternative, choicesAround, type Group, nameOf, parsePattern, targetOf } from "./pattern.ts";

export interface Doubt {
  /** The capture's number and name in the original pattern. */
  number: number;
  name: string | undefined;
  /** Pairs of groups in the second pattern: an alternative, and the whole choice. The capture holds if each pair matched the same span. */
  choices: [number, number][];
}

export interface Tracer {
  source: string;
  doubts: Doubt[];
}

/** Returns undefined for a pattern in which no capture can be left over. */
export function tracerFor(source: string): Tracer | undefined {
  if (!source.includes("|") || !/\)[*+{]/.test(source)) return undefined;
  const pattern = parsePattern(source);
  const choices = pattern.captures.map(choicesAround);
  const traced = new Set(choices.flat());
  if (traced.size === 0) return undefined;

  // What to wrap in a new group, by the token where it starts, with the whole choice before its first alternative.
  const opens: (Group | Alternative)[][] = pattern.tokens.map(() => []);
  const closes = pattern.tokens.map(() => "");
  for (const group of new Set([...traced].map((alternative) => alternative.group))) {
    opens[group.start + 1].push(group);
    closes[group.end] += ")";
  }
  for (const alternative of traced) {
    opens[alternative.start].push(alternative);
    closes[alternative.end] += ")";
  }

  const added = new Map<Group | Alternative, number>();
  const renumbered = new Map<Group, number>();
  const captureAt = new Map(pattern.captures.map((capture) => [capture.start, capture]));
  let count = 0;
  opens.forEach((wrapped, index) => {
    for (const part of wrapped) added.set(part, ++count);
    if (captureAt.has(index)) renumbered.set(captureAt.get(index)!, ++count);
  });

  const rewrite = (text: string): string => {
    const target = targetOf(pattern, text);
    if (target) return `\\${renumbered.get(target)}`;
    // A legacy octal escape must not become a reference to one of the new groups.
    return text.replace(/^\\(?:[1-3][0-7]{0,2}|[4-7][0-7]?|[89])/, "[$&]");
  };
  const doubts = pattern.captures.map((capture, index): Doubt => ({
    number: index + 1,
    name: nameOf(pattern, capture),
    choices: choices[index].map((alternative) => [added.get(alternative)!, added.get(alternative.group)!]),
  }));
  return {
    source: pattern.tokens.map((text, index) => closes[index] + "(".repeat(opens[index].length) + (text.startsWith("\\k") ? text : rewrite(text))).join(""),
    doubts: doubts.filter((doubt) => doubt.choices.length > 0),
  };
}

/** Clears the captures of match that trace, the second pattern's match with its indices, shows to be left over. */
export function clearLeftovers(match: RegExpExecArray, trace: RegExpExecArray, doubts: Doubt[]): void {
  const spans = trace.indices!;
  const wasTaken = ([alternative, whole]: [number, number]): boolean =>
    spans[alternative]?.[0] === spans[whole]?.[0] && spans[alternative]?.[1] === spans[whole]?.[1];
  for (const { number, name, choices } of doubts) {
    if (choices.every(wasTaken)) continue;
    for (const result of match.indices ? [match, match.indices] : [match]) {
      Reflect.set(result, number, undefined);
      if (name !== undefined) Reflect.set(result.groups!, name, undefined);
    }
  }
}
