// The structure of a regular expression without the v flag. It is lenient: the engine judges the syntax.

export interface Group {
  /** The indexes of its two brackets among the tokens. */
  start: number;
  end: number;
  /** The alternative that holds it. The whole pattern has none. */
  parent: Alternative | undefined;
  alternatives: Alternative[];
  /** The quantifier after it, if that allows more than one turn. */
  repeat: string | undefined;
}

/** The tokens from start up to end. */
export interface Alternative {
  group: Group;
  start: number;
  end: number;
}

export interface Pattern {
  tokens: string[];
  /** In the order in which they open. */
  groups: Group[];
  captures: Group[];
}

const token = /\\(?:[pP]\{[\w=]*\}|k<[^<>()[\]|\\]*>|\d+|[^])|\[(?:\\[^]|[^\]\\])*\]?|\((?:\?(?:<[=!]|<[^<>()]*>|[ims-]*:|[=!]))?|\{\d+,?\d*\}|[^\\[()|{*+]+|[^]/g;

export function parsePattern(source: string): Pattern {
  const tokens: string[] = source.match(token) ?? [];
  const pattern: Pattern = { tokens, groups: [], captures: [] };
  const begin = (group: Group, start: number): Alternative => {
    const alternative = { group, start, end: tokens.length };
    group.alternatives.push(alternative);
    return alternative;
  };
  let current = begin({ start: -1, end: tokens.length, parent: undefined, alternatives: [], repeat: undefined }, 0);
  tokens.forEach((text, index) => {
    if (text[0] === "(") {
      const group: Group = { start: index, end: tokens.length, parent: current, alternatives: [], repeat: undefined };
      pattern.groups.push(group);
      if (text === "(" || text.endsWith(">")) pattern.captures.push(group);
      current = begin(group, index + 1);
    } else if (text === "|") {
      current.end = index;
      current = begin(current.group, index + 1);
    } else if (text === ")" && current.group.parent) {
      current.end = current.group.end = index;
      const next = tokens[index + 1] ?? "";
      if (/^(?:[*+]|\{\d+,\}|\{(?:\d+,)?0*(?:[2-9]|[1-9]\d+)\})$/.test(next)) current.group.repeat = next;
      current = current.group.parent;
    }
  });
  return pattern;
}

/** Returns a capture's name as it is written. */
export function nameOf({ tokens }: Pattern, capture: Group): string | undefined {
  return tokens[capture.start] === "(" ? undefined : tokens[capture.start].slice(3, -1);
}

/** Returns the capture that a token such as `\1` or `\k<name>` refers to. */
export function targetOf(pattern: Pattern, text: string): Group | undefined {
  if (text.startsWith("\\k<")) return pattern.captures.find((capture) => nameOf(pattern, capture) === text.slice(3, -1));
  return text[0] === "\\" && text[1] > "0" && text[1] <= "9" ? pattern.captures[Number(text.slice(1)) - 1] : undefined;
}

/** Returns the outermost repeated group that is, or holds, the given one. */
export function outermostLoop(inner: Group): Group | undefined {
  let loop: Group | undefined;
  for (let group: Group | undefined = inner; group; group = group.parent?.group) {
    if (group.repeat) loop = group;
  }
  return loop;
}

/** Returns the alternatives around a capture that one turn of a loop may take and the next may not. */
export function choicesAround(capture: Group): Alternative[] {
  const loop = outermostLoop(capture);
  const choices: Alternative[] = [];
  for (let group = capture; loop && group !== loop; group = group.parent!.group) {
    if (group.parent!.group.alternatives.length > 1) choices.push(group.parent!);
  }
  return choices;
}
