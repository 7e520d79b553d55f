// Rewrites a pattern for the v flag as one for the u flag. extism-js takes the v flag and ignores what it means.
// The result is valid under both flags, so its source can be part of another pattern.

import { maxDepth } from "./limits.ts";

interface CharacterSet {
  /** The inside of a plain class. */
  ranges: string;
  /** Patterns for further characters. Each matches one. */
  others: string[];
  /** The members that are not one character long, as lists of characters. */
  strings: string[][];
}

const token = /\\(?:[pP]\{[\w=]*\}|u\{\w+\}|u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|u\w{4}|x\w\w|c[A-Za-z]|q\{|[^])|[^]/gu;
const reserved = "&!#$%*+,.:;<=>?@^`~";

export function withoutSets(source: string, ignoresCase: boolean): string {
  const tokens: string[] = source.match(token) ?? [];
  let at = 0;

  const take = (text: string): boolean => tokens[at] === text && ++at > 0;
  const takePair = (text: string): boolean => tokens[at] === text && tokens[at + 1] === text && (at += 2) > 0;
  // Under v, \P folds case before it inverts, as a negated class does under u.
  const isInverted = (text: string): boolean => ignoresCase && text.startsWith("\\P{");
  const invertedClass = (text: string): string => `[^\\p${text.slice(2)}]`;

  function character(): string {
    const text = tokens[at++] ?? fail("a class is not closed");
    if ("()[]{}/-|".includes(text) || (reserved.includes(text) && tokens[at] === text)) fail(`${text} must be escaped in a class`);
    if (isClassEscape(text) || text === "\\q{") fail(`${text} is not one character`);
    if (text === "\\b") return "\\x08";
    const plain = text.length === 2 && text[0] === "\\" ? text[1] : text;
    return plain === "-" || reserved.includes(plain) ? `\\x${plain.charCodeAt(0).toString(16)}` : text;
  }

  function quotedStrings(): CharacterSet {
    const members: string[][] = [[]];
    while (!take("}")) {
      if (take("|")) members.push([]);
      else members[members.length - 1].push(character());
    }
    return { ranges: members.filter(({ length }) => length === 1).join(""), others: [], strings: members.filter(({ length }) => length !== 1) };
  }

  function operand(depth: number, mayBeRange: boolean): CharacterSet {
    if (take("[")) return nestedClass(depth + 1);
    if (take("\\q{")) return quotedStrings();
    if (isInverted(tokens[at] ?? "")) return { ranges: "", others: [invertedClass(tokens[at++])], strings: [] };
    if (isClassEscape(tokens[at] ?? "")) return { ranges: tokens[at++], others: [], strings: [] };
    const first = character();
    const isRange = mayBeRange && tokens[at + 1] !== "-" && take("-");
    return { ranges: isRange ? `${first}-${character()}` : first, others: [], strings: [] };
  }

  function contents(depth: number): CharacterSet {
    if (take("]")) return { ranges: "", others: [], strings: [] };
    const startsWithRange = tokens[at] !== "[" && tokens[at + 1] === "-" && tokens[at + 2] !== "-";
    let set = operand(depth, true);
    const operator = startsWithRange ? undefined : ["&", "-"].find((sign) => tokens[at] === sign && tokens[at + 1] === sign);
    while (!take("]")) {
      if (operator && (!takePair(operator) || tokens[at] === operator)) fail("a class mixes operators");
      const next = operand(depth, !operator);
      set = operator ? narrow(set, next, operator === "&", ignoresCase) : unite(set, next);
    }
    return set;
  }

  function nestedClass(depth: number): CharacterSet {
    if (depth > maxDepth) fail(`its classes are nested more than ${maxDepth} deep`);
    if (!take("^")) return contents(depth);
    const set = contents(depth);
    if (set.strings.length > 0) fail("a negated class holds strings");
    return { ranges: "", others: [set.others.length > 0 ? `(?:(?!${oneCharacter(set)})[^])` : `[^${set.ranges}]`], strings: [] };
  }

  let result = "";
  while (at < tokens.length) {
    if (take("[")) result += anyMember(nestedClass(1));
    else result += isInverted(tokens[at]) ? invertedClass(tokens[at++]) : tokens[at++];
  }
  return result;
}

function fail(reason: string): never {
  throw new SyntaxError(`Invalid regular expression with the v flag: ${reason}`);
}

function isClassEscape(text: string): boolean {
  return text[0] === "\\" && "dDsSwWpP".includes(text[1]);
}

function unite(set: CharacterSet, more: CharacterSet): CharacterSet {
  set.ranges += more.ranges;
  set.others.push(...more.others);
  set.strings.push(...more.strings);
  return set;
}

/** Returns the members of set that are in filter, or those that are not. */
function narrow(set: CharacterSet, filter: CharacterSet, keepsCommon: boolean, ignoresCase: boolean): CharacterSet {
  const key = (characters: string[]): string => {
    const text = characters.map(decode).join("");
    return ignoresCase ? text.toLowerCase() : text;
  };
  const keys = new Set(filter.strings.map(key));
  return {
    ranges: "",
    others: [`(?:(?${keepsCommon ? "=" : "!"}${oneCharacter(filter)})${oneCharacter(set)})`],
    strings: set.strings.filter((characters) => keys.has(key(characters)) === keepsCommon),
  };
}

/** Returns the character that an escape stands for. */
function decode(text: string): string {
  if (text[0] !== "\\") return text;
  if (text[1] === "c") return String.fromCharCode(text.charCodeAt(2) % 32);
  if (text.length === 2) return "\0\t\n\v\f\r"["0tnvfr".indexOf(text[1])] ?? text[1];
  return String.fromCodePoint(...(text.match(/[\da-f]+/gi) ?? []).map((digits) => parseInt(digits, 16)));
}

function oneCharacter({ ranges, others }: CharacterSet): string {
  const choices = ranges !== "" || others.length === 0 ? [`[${ranges}]`, ...others] : others;
  // A lookahead is not tried again, so choices that overlap cost no backtracking.
  return choices.length === 1 ? choices[0] : `(?:(?=${choices.join("|")})[^])`;
}

/** The longest member is tried first, and the empty string last. */
function anyMember(set: CharacterSet): string {
  if (set.strings.length === 0) return oneCharacter(set);
  const longer = set.strings.filter(({ length }) => length > 0).sort((a, b) => b.length - a.length);
  const empty = longer.length < set.strings.length ? "|" : "";
  return `(?:${[...longer.map((characters) => characters.join("")), oneCharacter(set)].join("|")}${empty})`;
}
