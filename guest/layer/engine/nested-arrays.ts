// Limits the depth of the array methods that recurse. join reaches a nested array through its toString.

import { isTooDeepToWalk, maxDepth, maxWalkDepth, tooDeep } from "./limits.ts";
import { replaceMethods } from "./replace.ts";

const { filter, flat, toLocaleString, toString } = Array.prototype;

let depth = 0;

function enter(): void {
  if (depth === maxDepth) throw tooDeep("The array to convert to a string", maxDepth);
  depth++;
}

replaceMethods(Array.prototype, {
  flat(this: unknown[], levels?: number): unknown[] {
    const childrenOf = (array: unknown[]): unknown[][] => filter.call(array, Array.isArray);
    if (Number(levels) >= maxWalkDepth && isTooDeepToWalk(this, childrenOf)) throw tooDeep("The array to flatten", maxWalkDepth);
    return flat.call(this, levels);
  },
  toString(this: unknown[]): string {
    enter();
    try {
      return toString.call(this);
    } finally {
      depth--;
    }
  },
  toLocaleString(this: unknown[], ...options: unknown[]): string {
    enter();
    try {
      return Reflect.apply(toLocaleString, this, options);
    } finally {
      depth--;
    }
  },
});
