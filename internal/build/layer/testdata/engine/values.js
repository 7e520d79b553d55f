// Seeded programs over numbers, arrays, JSON and promises. Node's answers are the right ones.
import { below, characters, check, checkAsync, checkMany, pick, several, text } from "../../../../../guest/web/testdata/harness.js";

const bigInt = () => BigInt(`0x0${text(40, [..."018ff"])}`) * pick([1n, -1n]);
const number = () => (below(2e6) - 1e6) / 10 ** below(12);
const json = (depth = 0) =>
  pick([number, () => text(4, [...characters, "[", "]", '"', "\\"]), () => null, ...(depth < 4 ? [() => several(3, () => json(depth + 1)), () => ({ "a]": json(depth + 1), b: json(depth + 1) })] : [])])();

const wraps = (bits, value) => [BigInt.asUintN(bits, value), BigInt.asIntN(bits, value)];
const prints = (value, digits) => [value.toFixed(digits), value.toPrecision(digits + 1), value.toExponential(digits), parseFloat(`${value}x`)];
const changesCase = (value) => [value.toUpperCase(), value.toLowerCase(), value.normalize("NFD"), value.normalize("NFKC")];
const setsDate = (time, method, value) => [new Date(time).toUTCString(), new Date(time)[method](value), Date.parse(new Date(time).toISOString())];

function roundTrips(value, space) {
  const doubled = (_, item) => (typeof item === "number" ? item * 2 : item);
  return [JSON.stringify(value, null, space), JSON.stringify(value, doubled), JSON.stringify(value, ["b"]), JSON.parse(JSON.stringify(value), doubled)];
}

function pushes(filled, length, items) {
  const array = [...filled];
  array.length = length;
  return [array.push(...items), Object.entries(array)];
}

function sorts(items, holes) {
  const array = [...items];
  array.length += holes;
  const byTens = (a, b) => Math.floor(a / 10) - Math.floor(b / 10);
  return [array.toSorted(byTens), Object.entries(array.sort(byTens))];
}

function comparesDuplicates() {
  let found = false;
  [1, 1].sort((a, b) => void (found ||= a === b));
  return found;
}

function indentsWithALongString() {
  let space = " ".repeat(600);
  space += "x".repeat(600);
  return JSON.stringify([1], null, space);
}

function setsAStack(value) {
  function Old() {
    this.stack = value;
  }
  Old.prototype = Object.create(Error.prototype);
  const error = Object.assign(new Error("a"), { stack: value });
  return [error.stack, Object.keys(error), Object.keys(new Old())];
}

async function loopsOver(stopAt) {
  const log = [];
  let count = 0;
  const iterable = {
    [Symbol.asyncIterator]: () => iterable,
    next: async () => ({ done: count === 2, value: count++ }),
    async return() {
      for (let turn = 0; turn < 5; turn++) await null;
      log.push("closed");
      return {};
    },
  };
  for await (const value of iterable) if (value === stopAt) break;
  return [...log, "after"];
}

async function wakesAfterACollection() {
  const wakers = [];
  const woken = [];
  async function wait(id) {
    let resolve;
    const promise = new Promise((given) => (resolve = given));
    wakers.push(() => resolve(id));
    woken.push(await promise);
  }
  for (let id = 0; id < 5; id++) wait(id);
  for (let count = 0; count < 200_000; count++) {
    const cycle = {};
    cycle.self = cycle;
  }
  for (const wake of wakers) wake();
  await null;
  await null;
  return woken;
}

async function ordersJobs(kinds) {
  const order = [];
  const makers = [() => 0, () => Promise.resolve(), () => ({ then: (resolve) => resolve() }), async () => Promise.resolve(), () => Promise.race([1]), () => Promise.any([1]), () => Promise.all([1]), () => Promise.resolve().finally(() => {})];
  await Promise.all(kinds.map(async (kind, index) => order.push((await makers[kind](), index))));
  return [order, Promise.resolve().constructor === Promise];
}

export async function finish() {
  checkMany(300, wraps, () => [pick([0, 1, 31, 32, 33, 63, 64, 65, 128, below(200)]), bigInt()]);
  checkMany(200, prints, () => [number(), below(20)]);
  checkMany(100, changesCase, () => [text(5, [..."aßİıſΣςǅﬁé한", "e\u0301"])]);
  checkMany(100, setsDate, () => [below(2e9) * 1e4 - 1e13, `setUTC${pick(["FullYear", "Month", "Date", "Hours"])}`, below(200) - 100]);
  checkMany(200, roundTrips, () => [json(), pick([undefined, 2, "\t"])]);
  checkMany(100, pushes, () => [several(3, () => pick([1, undefined])), below(6), several(2, () => pick([2, undefined]))]);
  checkMany(100, sorts, () => [several(20, () => pick([undefined, below(30), below(30), 7])), below(3)]);
  for (const value of ["text", undefined, 5]) check(setsAStack, value);
  check(comparesDuplicates);
  check(indentsWithALongString);
  for (const stopAt of [0, 9]) await checkAsync(loopsOver, stopAt);
  for (let round = 0; round < 30; round++) await checkAsync(ordersJobs, several(6, () => below(8)));
  await checkAsync(wakesAfterACollection);
}
