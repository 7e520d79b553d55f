// extism-js does not call a comparator for two identical values. Code that finds duplicates in its comparator then
// misses them, and a comparator that never returns 0 gives another order.

import { replaceMethods } from "./replace.ts";

type Comparator = (a: unknown, b: unknown) => number;

const { sort, toSorted } = Array.prototype;

function skipsIdentical(): boolean {
  let calls = 0;
  [1, 1].sort(() => calls++);
  return calls === 0;
}

/** Sorts the values' positions, of which no two are identical. */
function sortByPosition(array: unknown[], compare: Comparator): unknown[] {
  const length = array.length;
  const values: unknown[] = [];
  const positions: number[] = [];
  let present = 0;
  for (let index = 0, count = 0; index < length; index++) {
    if (!(index in array)) continue;
    present++;
    const value = array[index];
    if (value === undefined) continue;
    values[count] = value;
    positions[count] = count++;
  }
  sort.call(positions, (a: number, b: number) => compare(values[a], values[b]));
  // Undefined values go last, and holes after them.
  for (let index = 0; index < present; index++) array[index] = index < positions.length ? values[positions[index]] : undefined;
  for (let index = present; index < length; index++) Reflect.deleteProperty(array, index);
  return array;
}

if (skipsIdentical()) {
  replaceMethods(Array.prototype, {
    sort(this: unknown[], compare?: Comparator): unknown[] {
      return typeof compare === "function" ? sortByPosition(this, compare) : sort.call(this, compare);
    },
    toSorted(this: unknown[], compare?: Comparator): unknown[] {
      if (typeof compare !== "function") return toSorted.call(this, compare);
      return sortByPosition(Array.from({ length: this.length }, (_, index) => this[index]), compare);
    },
  });
}
