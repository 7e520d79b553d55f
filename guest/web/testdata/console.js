class Point {
  x = 1;
}
class Named {
  toString() {
    return "named";
  }
}
const { log } = console;

log();
log("a", 1, -0, NaN, null, undefined, true, 2n, Symbol("s"), "");
log(["a", "it's", `"it's"`, "`\"'", "line\nbreak\\", [], {}], { "b-c": 2, 3: 4, $: 5 });
log({ a: { b: { c: { d: { e: { f: 1 }, list: [1] } } } } });
log(new Map([["a", { b: 1 }]]), new Set([1, "a"]), new Map(), new Point(), Object.create(null), Object.assign([1], { extra: 2 }));
log(new Date(0), new Date(NaN), /a/g, Object(1), Object("s"), Object(2n), Point, [function named() {}, () => {}, async function run() {}]);
log(Uint8Array.of(1, 2), new Float64Array(), Buffer.from("hi"), Buffer.alloc(0), Buffer.alloc(52), { inside: Buffer.from("a") });
log({ get bad() { throw new Error("called"); }, set only(_) {}, get both() { return 1; }, set both(_) {} });
log(Array.from({ length: 102 }, (_, index) => index));
log({ [Symbol.for("nodejs.util.inspect.custom")]: () => "custom" }, { [Symbol.for("nodejs.util.inspect.custom")]: () => ({ a: 1 }) });

for (const specifier of ["%s", "%d", "%i", "%f"]) {
  for (const value of ["1.5px", "2.5", -0, 3n, null, undefined, Symbol("s"), { a: 1 }, new Named()]) log(`${specifier}|`, value);
}
log("%j %O %c|", { a: [1] }, { a: "b" }, "color: red");
log("100%", "%s");
log("%% %s %s %x", "only");
log("%% alone");
log("%s", "$& %s", "extra", { a: 1 });

console.info("info");
console.debug("debug");
console.warn("warn");
console.error("error");
console.dir("quoted");
console.dir({ a: { b: 1 }, c: [1] }, { depth: 0 });
console.dir([[[[[[[1]]]]]]], { depth: null, compact: 10 });
console.dir([[1, 2, 3], new Set([1, 2])], { maxArrayLength: 2 });
console.dir([1, 2], { maxArrayLength: 0 });
console.dir(Object.defineProperty({ a: [1] }, "b", { value: 2 }), { showHidden: true });
console.assert(true, "silent");
console.assert(false);
console.assert(0, "%s failed", "it");
console.group("group");
console.groupCollapsed();
log("two\nlines");
console.groupEnd();
console.groupEnd();
console.groupEnd();
console.count();
console.count();
console.count("other");
console.countReset();
console.count();
console.table("plain");
