import { check } from "./harness.js";

class Point {
  x = 1;
}

const values = [
  undefined, null, -0, 2n, "a", [1, [2]], { a: { b: undefined } }, new Date(5), /a/giu, new Map([[{ k: 1 }, new Set([[1]])]]), new Point(),
  Object(1), Object("s"), Object(false), Object(1n), Object.assign([1], { extra: 2 }), Object.create(null), new Float32Array([1.5]), Buffer.alloc(2, 1),
  { get computed() { return 1; }, [Symbol("dropped")]: 1 }, JSON.parse('{"__proto__": {"a": 1}}'),
];
for (const value of values) {
  const copy = structuredClone(value);
  console.log(copy, copy === value);
}

for (const value of [() => {}, Symbol("s"), { deep: [new WeakMap()] }, Promise.resolve(), new WeakSet()]) check(() => structuredClone(value));
check(() => Object.keys(structuredClone([, 1, ,])));
check(function keepsCyclesAndSharing() {
  const shared = {};
  const original = { list: [shared, shared], map: new Map([[shared, shared]]) };
  original.self = original;
  const copy = structuredClone(original);
  return [copy.self === copy, copy.list[0] === copy.list[1], copy.map.get(copy.list[0]) === copy.list[0], copy.list[0] === shared];
});
check(function keepsViewsOnOneBuffer() {
  const buffer = Uint8Array.of(1, 2, 3, 4).buffer;
  const [words, view] = structuredClone([new Uint16Array(buffer, 2), new DataView(buffer, 1, 2)]);
  return [words.buffer === view.buffer, words.buffer === buffer, [...words], view.byteOffset, view.byteLength];
});
check(function transfers() {
  const buffer = Uint8Array.of(1, 2).buffer;
  return [structuredClone({ buffer }, { transfer: [buffer] }), buffer.byteLength];
});
for (const error of [new RangeError("r", { cause: { why: 1 } }), Object.assign(new Error("e"), { name: "Mine", code: 1 })]) {
  check(function copiesError() {
    const copy = structuredClone(error);
    return [copy.name, copy.message, copy.cause, copy.code, copy instanceof RangeError, copy.stack === error.stack];
  });
}
