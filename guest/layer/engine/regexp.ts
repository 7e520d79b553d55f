// Every way to make a regular expression from a string: each bridges the v flag, and refuses what extism-js cannot run.
// esbuild turns a literal with the v flag into a call of the constructor.

import { refusalOf } from "./pattern-refusals.ts";
import { withoutSets } from "./pattern-sets.ts";
import { staticNames } from "./regexp-static-names.ts";
import { remember } from "./remember.ts";
import { isBridge, markBridge, replaceMethods } from "./replace.ts";

const EngineRegExp = RegExp;
const { compile } = RegExp.prototype;
const { match, matchAll, search } = String.prototype;
const { escape } = RegExp as unknown as { escape(text: string): string };

/** Returns the pattern and the flags to give the engine. */
const portable = remember((given, flags): [string, string] => {
  const hasSets = flags.includes("v") && !flags.includes("u");
  const source = hasSets ? withoutSets(given, flags.includes("i")) : given;
  const refusal = refusalOf(source, hasSets || flags.includes("u"));
  if (refusal) throw new SyntaxError(`A host's engine cannot run a regular expression with ${refusal}`);
  return [source, hasSets ? flags.replace("v", "u") : flags];
});

function isRegExp(value: unknown): value is RegExp {
  return typeof value === "object" && value !== null && Boolean((value as RegExp)[Symbol.match]);
}

function engineArguments(pattern: unknown, flags: unknown): [RegExp | string, string | undefined] {
  if (!isRegExp(pattern)) return portable(pattern === undefined ? "" : `${pattern}`, flags === undefined ? "" : `${flags}`);
  // split and matchAll copy their pattern on each call. It has passed already.
  if (pattern instanceof EngineRegExp && (flags === undefined || !`${flags}`.includes("v"))) return [pattern, flags as string];
  return portable(`${pattern.source}`, `${flags ?? pattern.flags}`);
}

function PortableRegExp(pattern?: unknown, flags?: unknown): RegExp {
  if (!new.target && flags === undefined && isRegExp(pattern) && pattern.constructor === PortableRegExp) return pattern;
  return Reflect.construct(EngineRegExp, engineArguments(pattern, flags), new.target ?? PortableRegExp);
}

/** The methods of a string compile any argument that is not a matcher, without the global constructor. */
function asMatcher(pattern: unknown, method: symbol, flags?: string): RegExp {
  return typeof pattern !== "string" && (pattern == null || Reflect.get(Object(pattern), method) != null) ? (pattern as RegExp) : PortableRegExp(pattern, flags);
}

if (!isBridge(EngineRegExp)) {
  markBridge(PortableRegExp);
  Object.defineProperties(PortableRegExp, Object.getOwnPropertyDescriptors<object>(EngineRegExp));
  Object.defineProperty(EngineRegExp.prototype, "constructor", { value: PortableRegExp });
  globalThis.RegExp = PortableRegExp as RegExpConstructor;

  // regexp-statics.ts replaces these.
  for (const [name] of staticNames) {
    const get = (): never => {
      throw new TypeError(`RegExp's ${name} is available only to code that reads it straight from RegExp; use what exec returns`);
    };
    Object.defineProperty(PortableRegExp, name, { get, configurable: true });
  }

  replaceMethods(PortableRegExp, {
    // extism-js escapes stray memory if the string is long and was built by concatenation. slice makes it flat.
    escape: (text: string): string => escape(typeof text === "string" ? text.slice() : text),
  });
  replaceMethods(EngineRegExp.prototype, {
    compile(this: RegExp, pattern: unknown, flags: unknown): RegExp {
      return Reflect.apply(compile, this, engineArguments(pattern, flags));
    },
  });
  replaceMethods(String.prototype, {
    match(this: string, pattern: unknown): unknown {
      return match.call(this, asMatcher(pattern, Symbol.match));
    },
    matchAll(this: string, pattern: unknown): unknown {
      return matchAll.call(this, asMatcher(pattern, Symbol.matchAll, "g"));
    },
    search(this: string, pattern: unknown): unknown {
      return search.call(this, asMatcher(pattern, Symbol.search));
    },
  });
}
