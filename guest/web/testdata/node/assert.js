import assert from "node:assert";
import strict from "node:assert/strict";
import { check, checkAsync } from "../harness.js";

class Point {
  x = 1;
}
class Secretive {
  #x;
  constructor(x) {
    this.#x = x;
  }
  get x() {
    return this.#x;
  }
}
const key = Symbol("key");
const cycle = (name) => {
  const node = { name };
  return Object.assign(node, { node });
};
const values = () => [
  0, -0, NaN, "1", 1, 1n, null, undefined, [], [1], ["1"], Array(1), [undefined], Object.assign([1], { more: 1 }), {}, { x: 1 }, { x: "1" }, { x: undefined }, { 0: 1 },
  new Point(), Object.assign(Object.create(null), { x: 1 }), { [key]: 1 }, { [key]: 2 }, new Date(1), new Date(2), /a/, /a/g, Object(1), Object(2), Object("a"),
  new Error("a"), new Error("b"), new TypeError("a"), new Set([1, { a: 1 }]), new Set([{ a: 1 }, 1]), new Set([{ a: 2 }, 1]), new Set([{ a: 1 }, { a: 1 }]),
  new Map([[1, [2]]]), new Map([[1, [3]]]), new Map([[{ a: 1 }, 1]]), new Map([[{ a: 1 }, 2]]), Uint8Array.of(1), Int8Array.of(1), Buffer.of(1), Uint8Array.of(2),
  Uint8Array.of(1).buffer, Uint8Array.of(2).buffer, Float64Array.of(0), Float64Array.of(-0), cycle("a"), cycle("b"), new URL("http://a/"), new URL("http://b/"),
  Object(1n), Object(2n), Object(true), Object(false), new DataView(Uint8Array.of(1).buffer), new DataView(Uint8Array.of(2).buffer),
  new Secretive(1), new Secretive(2),
];

function passes(action) {
  try {
    action();
    return true;
  } catch (error) {
    if (error instanceof assert.AssertionError) return false;
    throw error;
  }
}

for (const name of ["deepStrictEqual", "deepEqual", "strictEqual"]) {
  const others = values();
  values().forEach((value, index) => console.log(name, index, others.flatMap((other, at) => (passes(() => assert[name](value, other, "no diff")) ? [at] : [])).join()));
}

const thrower = () => {
  throw Object.assign(new RangeError("too far"), { code: 7, info: { a: [1] } });
};
const expectations = [
  undefined, RangeError, Error, TypeError, /far/, /near/, { code: 7 }, { code: "7" }, { message: /far/, info: { a: [1] } }, { absent: undefined },
  new RangeError("too far"), new Error("too far"), (error) => error.code === 7, () => 1, "a message", "too far", {},
];
for (const expected of expectations) {
  check(() => assert.throws(thrower, expected));
  check(() => assert.throws(() => {}, expected));
}
for (const expected of [undefined, RangeError, TypeError, /far/, /near/]) check(() => assert.doesNotThrow(thrower, expected));

function failure(action) {
  try {
    action();
  } catch (error) {
    console.log(JSON.stringify([error.name, error.code, error.message.trim(), error.generatedMessage, error.operator]));
  }
}
failure(() => strict.equal(1, 2));
failure(() => strict.notEqual(1, 1));
failure(() => strict.deepEqual({ a: 1, b: [1, 2] }, { a: 1, b: [1, 3] }));
failure(() => assert.equal(1, 2));
failure(() => assert(0, "mine"));
failure(() => assert.strictEqual(1, 2, new TypeError("mine")));
failure(() => assert.match("abc", /x/));
failure(() => assert.doesNotMatch("abc", /b/));
failure(() => assert.fail());
failure(() => assert.strictEqual(undefined));
check(() => assert.ifError(0));
check(() => assert.match(1, /1/));
check(() => [assert.strict === strict, strict.strict === strict]);

export async function finish() {
  for (const expected of expectations) {
    await checkAsync(() => assert.rejects(async () => thrower(), expected));
    await checkAsync(() => assert.rejects(Promise.resolve(), expected));
  }
  await checkAsync(() => assert.rejects(thrower));
  await checkAsync(() => assert.rejects(() => 1));
  await checkAsync(() => assert.doesNotReject(async () => thrower()));
  await checkAsync(() => assert.doesNotReject(Promise.resolve(1)));
}
