// Corrects the matches of extism-js. Every method that matches, for a literal too, goes through exec.

import { clearLeftovers, type Doubt, tracerFor } from "./pattern-captures.ts";
import { withExplicitCase } from "./pattern-case.ts";
import { remember } from "./remember.ts";
import { replaceMethods } from "./replace.ts";

const { compile, exec } = RegExp.prototype;
const sourceOf = Object.getOwnPropertyDescriptor(RegExp.prototype, "source")!.get!;

interface Correction {
  /** Matches in place of the original. */
  twin?: RegExp;
  tracer?: RegExp;
  doubts?: Doubt[];
}

const correctionFor = remember((given, flags): Correction => {
  const source = flags.includes("i") && flags.includes("u") ? withExplicitCase(given) : given;
  const tracer = tracerFor(source);
  return {
    twin: source === given ? undefined : new RegExp(source, flags),
    tracer: tracer && new RegExp(tracer.source, `${flags.replace(/[dgy]/g, "")}dy`),
    doubts: tracer?.doubts,
  };
});

const corrections = new WeakMap<RegExp, Correction>();

/** Most patterns need no correction. A literal is a new object each time, so short ones are known by their source. */
const faultless = new Set<string>();
const [maxFaultless, maxFaultlessLength] = [256, 100];
const none: Correction = {};

function correctionOf(regExp: RegExp): Correction {
  let correction = corrections.get(regExp);
  if (correction) return correction;
  const source: string = sourceOf.call(regExp);
  if (faultless.has(source) && !regExp.unicode) return none;
  corrections.set(regExp, (correction = correctionFor(source, regExp.flags)));
  if (!correction.tracer && !regExp.unicode && source.length <= maxFaultlessLength) {
    if (faultless.size === maxFaultless) faultless.clear();
    faultless.add(source);
  }
  return correction;
}

function execUnicode(regExp: RegExp, text: string): RegExpExecArray | null {
  // A search that starts inside a surrogate pair must start at the pair.
  const start = regExp.lastIndex;
  if (start > 0 && text.codePointAt(start - 1)! > 0xffff && (regExp.global || regExp.sticky)) regExp.lastIndex = start - 1;
  const twin = regExp.ignoreCase && correctionOf(regExp).twin;
  if (!twin) return exec.call(regExp, text);
  twin.lastIndex = regExp.lastIndex;
  const match = exec.call(twin, text);
  if (regExp.global || regExp.sticky) regExp.lastIndex = twin.lastIndex;
  return match;
}

function correctCaptures(regExp: RegExp, match: RegExpExecArray): void {
  const { tracer, doubts } = correctionOf(regExp);
  if (!tracer || doubts!.every(({ number }) => match[number] === undefined)) return;
  tracer.lastIndex = match.index;
  clearLeftovers(match, exec.call(tracer, match.input)!, doubts!);
}

if (/(?:(a)|b)+/.exec("ab")![1] !== undefined) {
  replaceMethods(RegExp.prototype, {
    exec(this: RegExp, text: string): RegExpExecArray | null {
      const match = this.unicode ? execUnicode(this, `${text}`) : exec.call(this, text);
      if (match !== null && match.length > 1) correctCaptures(this, match);
      return match;
    },
  });
  // Not through replaceMethods: the method is a bridge already.
  RegExp.prototype.compile = function (this: RegExp, pattern: string, flags?: string): RegExp {
    corrections.delete(this);
    return compile.call(this, pattern, flags);
  };
}
