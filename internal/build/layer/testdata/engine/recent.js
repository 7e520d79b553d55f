// What Node 20 lacks, so each case holds its own answer. Only a wrong one is printed.
import { below, pick, several } from "../../../../../guest/web/testdata/harness.js";

let count = 0;

async function expect(want, action) {
  let got;
  try {
    got = await action();
  } catch (error) {
    got = error.name;
  }
  if (JSON.stringify(got) !== JSON.stringify(want)) console.log(`case ${count} gives ${JSON.stringify(got)}, not ${JSON.stringify(want)}`);
  count++;
}

/** Returns how often an iterator is closed while use runs. */
function closings(use, next = () => ({ value: 1 })) {
  let closed = 0;
  try {
    use({ __proto__: Iterator.prototype, next, return: () => (closed++, {}) });
  } catch {
    // Only the count matters.
  }
  return closed;
}

function fail() {
  throw new Error("on purpose");
}

// Each pair does the same to an iterator and to an array.
const same = (method, ...args) => [(source) => source[method](...args), (source) => source[method](...args)];
const step = (limit = below(4)) =>
  pick([
    same("map", (value, index) => value + index), same("filter", (value, index) => (value + index) % 3), same("flatMap", (value) => Array(value % 3).fill(value)),
    [(source) => source.take(limit), (array) => array.slice(0, limit)], [(source) => source.drop(limit), (array) => array.slice(limit)],
    [(source) => Iterator.concat(source, [7]), (array) => [...array, 7]],
  ]);
const end = () =>
  pick([
    same("find", (value) => value > 4), same("some", (value) => value > 4), same("every", (value) => value > 1), same("reduce", (sum, value, index) => sum + value * index, 1),
    [(source) => source.toArray(), (array) => array], [([first]) => first, ([first]) => first],
  ]);

export async function finish() {
  for (let round = 0; round < 500; round++) {
    const items = several(6, () => below(9));
    const steps = [...several(3, () => step()), end()];
    await expect(steps.reduce((array, [, apply]) => apply(array), items), () => steps.reduce((source, [apply]) => apply(source), items.values()));
  }
  const uses = [(i) => i.take(1).toArray(), (i) => i.map(fail).next(), (i) => i.map(1), (i) => i.take(-1), (i) => i.drop(1).return(), (i) => i.flatMap(() => 1).next(), (i) => i.forEach(fail)];
  for (const use of uses) await expect(1, () => closings(use));
  await expect(0, () => closings((source) => source.map(String).next(), fail));
  await expect([1], () => [1].values().take(2 ** 53).toArray());
  await expect(5, () => [1, 2, 2].values().reduce((sum, value) => sum + value));
  await expect("TypeError", () => [].values().reduce(fail));
  await expect("[object Iterator Helper]", () => String(Iterator.concat()));
  await expect("TypeError", () => [1].values().join());
  await expect("TypeError", () => new ArrayBuffer(1).transferToImmutable());

  await expect(["0", "1"], async () => Object.keys(await Array.fromAsync([1, Promise.resolve(2)])));
  await expect([3], () => Array.fromAsync({ length: 1, 0: Promise.resolve(3) }));
  await expect([5], () => Array.fromAsync((async function* () { yield 4; })(), async (value, index) => value + index + 1));
  await expect(1803, () => RegExp.escape("a".repeat(600) + ".".repeat(600)).length);
  await expect([true, false, false], () => [new RegExp("[\\p{Lu}--b]", "iv").test("a"), new RegExp("[\\p{Lu}--b]", "iv").test("B"), new RegExp("\\P{Lu}", "iv").test("a")]);
  await expect('{"a":1e1000}', () => JSON.stringify({ a: JSON.rawJSON("1e1000") }));
  await expect(["1.0"], () => JSON.parse("[1.0]", (_, value, { source }) => source ?? value));
  await expect([1, 2], () => [...new Set([1]).union(new Set([2]))]);
  await expect("00ff", () => Uint8Array.fromBase64("AP8=").toHex());
  console.log(`${count} cases`);
}
