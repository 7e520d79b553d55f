// What stands in for a part of Intl that the code does not name. The engine's own methods would ignore the locale.

import { refused } from "../../web/refusal.ts";

/** Replaces members with functions that refuse. The feature that has the real one runs later. */
export function leaveOut(owner: string, target: object, names: string): void {
  for (const name of names.split(" ")) {
    const value = function (): never {
      throw refused(`${name} is not in this module, as its code does not name it; add the line \`void ${owner}.${name};\` to a handler's file`);
    };
    Object.defineProperty(target, name, { value, writable: true, configurable: true });
  }
}
