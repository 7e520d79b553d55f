import { diffArrays } from "diff/lib/diff/array.js";
import { inspect, withStacks } from "./inspect.ts";

/** How many unchanged lines are shown on each side of a change. */
const contextLines = 3;
/** Past this many changed lines, a diff is slow to find and no easier to read than both values. */
const maxChanges = 200;

const headings: Record<string, string> = {
  strictEqual: "Expected values to be strictly equal:",
  deepEqual: "Expected values to be loosely deep-equal:",
  deepStrictEqual: "Expected values to be strictly deep-equal:",
  notStrictEqual: 'Expected "actual" to be strictly unequal to:',
  notDeepEqual: 'Expected "actual" not to be loosely deep-equal to:',
  notDeepStrictEqual: 'Expected "actual" not to be strictly deep-equal to:',
};

export interface Failure {
  message?: string;
  actual?: unknown;
  expected?: unknown;
  operator?: string;
}

/** https://nodejs.org/api/assert.html#class-assertassertionerror */
export class AssertionError extends Error {
  readonly code: string = "ERR_ASSERTION";
  generatedMessage: boolean;
  actual: unknown;
  expected: unknown;
  operator: string | undefined;

  constructor(failure: Failure) {
    super(failure.message ?? describe(failure));
    Object.defineProperty(this, "name", { value: "AssertionError", writable: true, configurable: true });
    this.generatedMessage = failure.message === undefined;
    this.actual = failure.actual;
    this.expected = failure.expected;
    this.operator = failure.operator;
  }
}

/** Shows a whole value, with one member on each line. */
export function show(value: unknown): string {
  // Two errors' stacks would differ in lines that the comparison ignores.
  return withStacks(String, () => inspect(value, { compact: false, sorted: true, depth: 1000, maxArrayLength: null, maxStringLength: null }));
}

function describe({ actual, expected, operator = "" }: Failure): string {
  const heading = headings[operator];
  const [left, right] = [show(actual), show(expected)];
  if (!heading) return `${left} ${operator} ${right}`;
  if (operator.startsWith("not")) return `${heading}${left.includes("\n") ? "\n\n" : " "}${left}`;
  if (left === right && operator !== "strictEqual") return `${heading}\n\n${left}\n\nBoth print like this, and differ in what is not printed.\n`;
  if (left === right) return `Values have the same structure but are not reference-equal:\n\n${left}\n`;
  if (operator === "strictEqual" && left.length + right.length <= 12) return `${heading}\n\n${left} !== ${right}\n`;
  return `${heading}\n+ actual - expected\n\n${diff(left.split("\n"), right.split("\n")).join("\n")}\n`;
}

function diff(actual: string[], expected: string[]): string[] {
  // A line that only gained a comma, because a member follows it, has not changed.
  const comparator = (a: string, b: string): boolean => a === b || a === `${b},` || b === `${a},`;
  const marked = (mark: string, lines: string[]): string[] => lines.map((line) => `${mark} ${line}`);
  const changes = diffArrays(actual, expected, { comparator, maxEditLength: maxChanges });
  if (!changes) return [...marked("+", actual), ...marked("-", expected)];
  return changes.flatMap(({ added, removed, value }) => {
    const lines = marked(removed ? "+" : added ? "-" : " ", value);
    if (!added && !removed && lines.length > 2 * contextLines + 1) lines.splice(contextLines, lines.length - 2 * contextLines, "...");
    return lines;
  });
}
