// Limits the depth of JSON.parse and JSON.stringify.

import { isTooDeepToParse } from "./json-depth.ts";
import { isTooDeepToWalk, maxDepth, maxWalkDepth, tooDeep } from "./limits.ts";
import { replaceMethods } from "./replace.ts";

type Visitor = (this: object, key: string, value: unknown) => unknown;

const { parse, stringify } = JSON;

/** Returns a replacer that also counts the open objects. So each getter and each toJSON still runs once. */
function countingDepth(replacer: Visitor | undefined): Visitor {
  const open: object[] = [];
  let depth = 0;
  return function (key, given) {
    const value = replacer ? replacer.call(this, key, given) : given;
    if (typeof value !== "object" || value === null) return value;
    while (depth > 0 && open[depth - 1] !== this) depth--;
    if (depth === maxWalkDepth) throw tooDeep("JSON.stringify: the value", maxWalkDepth);
    open[depth++] = value;
    return value;
  };
}

/** A list of keys leaves no place for a replacer, so this reads the value beforehand. */
function checkListedKeys(root: unknown, keys: PropertyKey[]): void {
  const seen = new Set<unknown>(); // a cycle is for stringify to report
  const childrenOf = (value: unknown): unknown[] => {
    if (typeof value !== "object" || value === null || seen.has(value)) return [];
    seen.add(value);
    const children: unknown[] = Array.isArray(value) ? value : keys.map((key) => Reflect.get(value, key));
    return children.filter((child) => typeof child === "object" && child !== null);
  };
  if (isTooDeepToWalk(root, childrenOf)) throw tooDeep("JSON.stringify: the value", maxWalkDepth);
}

replaceMethods(JSON, {
  parse(text: unknown, reviver?: Visitor): unknown {
    const json = `${text}`;
    if (isTooDeepToParse(json)) throw tooDeep("JSON.parse: the text", maxDepth);
    return parse(json, reviver);
  },
  stringify(value: unknown, replacer?: Visitor | string[], space?: string | number): string {
    // extism-js indents with stray memory if the string is long and was built by concatenation.
    const indent = typeof space === "string" ? space.slice(0, 10) : space;
    if (Array.isArray(replacer)) {
      checkListedKeys(value, replacer);
      return stringify(value, replacer, indent);
    }
    if (typeof replacer === "function") return stringify(value, countingDepth(replacer), indent);
    return typeof value === "object" ? stringify(value, countingDepth(undefined), indent) : stringify(value);
  },
});
