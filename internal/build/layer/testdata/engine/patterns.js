// Seeded regular expressions. Node's answers are the right ones.
import { below, check, checkMany, pick, several, text } from "../../../../../guest/web/testdata/harness.js";

const letters = ["a", "a", "a", "b", "b", "b", "A", "k", "s", "ſ", "\u212a", "é", "É", "1", " "];
const escapes = ["\\w", "\\W", "\\d", "\\S", "\\p{L}", "\\p{Lu}"];
const some = (max, make) => [make(), ...several(max - 1, make)];

function characterClass() {
  return `${pick(["[", "[", "[^"])}${some(2, () => pick([pick(letters), "a-z", pick(escapes)])).join("")}]`;
}

function disjunction(depth, makeClass, groups = { count: 0 }) {
  const inner = () => disjunction(depth + 1, makeClass, groups);
  const atom = () => {
    switch (below(depth > 1 ? 4 : 8)) {
      case 0: case 1: return pick(letters);
      case 2: return pick([".", ...escapes]);
      case 3: return makeClass();
      case 4: return `(?:${inner()})`;
      case 5: return `(?<n${groups.count++}>${inner()})`;
      default: return `(${inner()})`;
    }
  };
  const term = () => {
    if (below(12) === 0) return pick(["^", "$", "\\b", "\\B"]);
    if (below(12) === 0 && depth < 2) return `${pick(["(?=", "(?!", "(?<=", "(?<!"])}${inner()})`;
    return atom() + pick(["", "", "", "*", "+", "+", "?", "{2}", "{1,3}", "+?"]);
  };
  return some(2, () => some(2, term).join("")).join("|");
}

function setClass(depth = 0) {
  const operand = () => (depth < 2 && below(3) === 0 ? setClass(depth + 1) : pick([pick(letters), pick(escapes), "\\P{Ll}", "😀", "\\&", "."]));
  const kind = below(3);
  const body = kind === 0 ? some(3, () => pick([operand(), "a-k"])).join("") : [operand(), ...some(2, operand)].join(kind === 1 ? "--" : "&&");
  return `[${pick(["", "", "^"])}${body}]`;
}

function matches(source, flags, subject) {
  const pattern = new RegExp(source, flags);
  const match = pattern.exec(subject);
  return [match, match?.groups, match?.indices, match?.indices?.groups, pattern.lastIndex, subject.replace(pattern, "<$1>"), subject.split(pattern)];
}

const findAll = (source, flags, subject) => subject.match(new RegExp(source, flags));

function fromTheMiddleOfAPair() {
  const pattern = /./uy;
  pattern.lastIndex = 1;
  return pattern.exec("😀")[0];
}

function literals() {
  return [
    /(?:(a)|b)+/.exec("ab"), /(?:(a)|(b))*/.exec("ab"), /(?:(["'])x\1|(y))+\3?/.exec("'x'y"), /\p{Lu}/iu.test("a"), /[\W]/iu.test("s"),
    /\b/iu.test("ſ"), /[\p{L}]/v.test("A"), /[\p{L}--[a-z]]/v.test("a"), "😀".replace(/(?:)/gv, "-"), /(a)/d.exec("ba").indices,
  ];
}

function isAnOrdinaryClass() {
  class Pattern extends RegExp {}
  const literal = /a/g;
  return [
    new Pattern("a") instanceof Pattern, literal instanceof RegExp, literal.constructor === RegExp, RegExp(literal) === literal, RegExp.name, RegExp.length,
    RegExp[Symbol.species] === RegExp, `${new RegExp(literal, "i")}`, `${new RegExp()}`, `${RegExp(null)}`, `${/a/.compile("b", "y")}`, Object.keys(RegExp),
    "a1".match(1).index, "ab".search("b"), [..."aa".matchAll("a")].length, "a".match().index, "a".match({ [Symbol.match]: () => "own" }),
  ];
}

export function finish() {
  const flags = () => pick(["", "g", "y"]) + pick(["", "i"]) + pick(["", "d"]) + pick(["", "u"]);
  checkMany(1500, matches, () => [disjunction(0, characterClass), flags(), text(6, letters)]);
  // Node 20 does not yet fold case under the v flag as the standard says.
  checkMany(600, findAll, () => [setClass() + pick(["", "+"]), "gv", text(8, [...letters, "😀", "&", "."])]);
  const sets = "[\\q{ab|a|abc}] [\\q{ab|c}--\\q{\\x61b}] [\\q{ab|c}&&[\\q{ab}c]] [\\q{}a] [^\\q{ab}] [(] [a&&&b] [a--b&&c] [ab--c] [a-c--b] [a!!] [a [\\d-a] [] [^]";
  for (const source of sets.split(" ")) check(findAll, source, "gv", "abcab");
  for (const action of [fromTheMiddleOfAPair, literals, isAnOrdinaryClass]) check(action);
}
