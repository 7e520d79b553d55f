// Vitest's matchers on Chai, set up for the sandbox.

import { restartClock } from "./stopped-clock.ts"; // must be first
import { JestAsymmetricMatchers, JestChaiExpect, addCustomEqualityTesters, chai, equals, iterableEquality, subsetEquality } from "@vitest/expect";
import { printDiffOrStringify } from "@vitest/utils/diff";
import { stringify } from "@vitest/utils/display";
import { disableDefaultColors } from "tinyrainbow";
import { isDeepEqual } from "../node/internal/deep-equal.ts";
import { inspect } from "../node/internal/inspect.ts";

export { chai };

const longestHeadline = 160;

/** The library would take any two blobs, responses or keys for equal, as it sees no private field. */
function compareHiddenContents(actual: unknown, expected: unknown): boolean | undefined {
  const isOrdinary = typeof expected !== "object" || / (Object|Array|Error|Map|Set|Null|Module)]$/.test(Object.prototype.toString.call(expected));
  return isOrdinary ? undefined : isDeepEqual(actual, expected, true);
}

disableDefaultColors();
// A secret that is cut short could not be masked in the report.
chai.config.truncateThreshold = 0;
chai.use(JestChaiExpect);
chai.use(JestAsymmetricMatchers);
addCustomEqualityTesters([compareHiddenContents]);

// The library reads every key of the value even if it matches, which would count as checking a crashed call's isError.
chai.Assertion.overwriteMethod("toMatchObject", (original: (expected: unknown) => void) => {
  return function (this: object, expected: unknown): void {
    const matches = equals(chai.util.flag(this, "object"), expected, [compareHiddenContents, iterableEquality, subsetEquality]);
    if (!matches || chai.util.flag(this, "negate")) original.call(this, expected);
  };
});
restartClock();

export interface Mismatch extends Error {
  showDiff?: boolean;
  expected?: unknown;
  actual?: unknown;
}

function difference({ expected, actual }: Mismatch): string | undefined {
  if (typeof expected !== "object" && typeof actual !== "object" && !`${String(expected)}${String(actual)}`.includes("\n")) return undefined;
  if (stringify(expected) !== stringify(actual)) return printDiffOrStringify(actual, expected, { expand: false });
  // The library shows nothing of what is in a form or a blob.
  const shown = [expected, actual].map((value) => inspect(value, { depth: 20, maxStringLength: null }));
  if (shown[0] !== shown[1]) return printDiffOrStringify(shown[1], shown[0], { expand: false });
  return isDeepEqual(actual, expected, true) ? undefined : "They differ in something that is not printed, such as the bytes of a blob or a body.";
}

/** Returns a failed matcher's message, with the difference below it. */
export function explain(mismatch: Mismatch, matcher: string, label: string | undefined): string {
  // toHaveProperty cuts its value short, whatever the threshold.
  const message = matcher === "toHaveProperty" ? mismatch.message.replace(/ with value .*….*$/s, " with that value") : mismatch.message;
  const details = mismatch.showDiff && mismatch.expected !== undefined ? difference(mismatch) : undefined;
  const headline = details && message.length > longestHeadline ? `the value fails ${matcher}` : message;
  return `${label ? `${label}: ` : ""}${headline}${details ? `\n${details}` : ""}`;
}
