import { below, bytes, characters, check, checkMany, pick, several, text } from "./harness.js";

const encodings = ["utf8", "UTF-8", "utf16le", "ucs2", "latin1", "binary", "ascii", "hex", "base64", "base64url"];
const from = (...args) => Buffer.from(...args);
const measure = (...args) => Buffer.byteLength(...args);
const concat = (lists, length) => Buffer.concat(lists.map((list) => Uint8Array.from(list)), length);
const alloc = (...args) => Buffer.alloc(...args);

/** Calls a method of a buffer that starts inside a larger one, and gives the answer and all the bytes. */
function call(content, method, ...args) {
  const whole = Buffer.from([1, ...content, 2]);
  return [whole.subarray(1, -1)[method](...args), whole.toString("hex")];
}

function copy(content, size, ...range) {
  const target = Buffer.alloc(size);
  return [Buffer.from(content).copy(target, ...range), target];
}

for (const value of [undefined, null, 5, {}, [257, -1, "3", 1.5], new Uint16Array([1, 258]), { length: 2 }, { type: "Buffer", data: [1] }, new String("ab")]) check(from, value);
for (const size of [0, 2, 2.5, -1, NaN, "2", undefined]) check(alloc, size);
for (const fill of [[1], ["ab"], [""], ["6162", "hex"], ["zz", "hex"], [Uint8Array.of(1, 2)], [257]]) check(alloc, 5, ...fill);
check(from, "a", "nope");
check(call, [1], "toString", "nope");
check(() => [...encodings, "nope", "", undefined].map(Buffer.isEncoding));
check(() => ["a", "b"].map(Buffer.from));
check(() => [Buffer.from("a").subarray(), Buffer.from("a").slice(), Buffer.from("a").map((byte) => byte), new Uint8Array(), null].map(Buffer.isBuffer));
check(() => [Buffer.from("a") instanceof Uint8Array, `${Buffer.from("é")}`, Buffer.allocUnsafe(3).length, Buffer.byteLength(new Uint16Array(2))]);
check(() => [new Buffer("6162", "hex"), new Buffer("é"), new Buffer([1]), new Buffer(2)]);
check(() => Buffer.concat(["a"]));
check(function sharing() {
  const memory = new Uint8Array(4);
  Buffer.from(memory.buffer, 1, 2).slice(1).fill(7);
  Buffer.from(memory).fill(9);
  return memory;
});

const small = () => several(8, () => pick([97, 98, 0]));
const place = () => pick([undefined, 0, 1, 2, 3, 5, 8, 20, -1, -3]);
checkMany(200, from, () => [text(5, characters), pick(encodings.slice(0, 7))]);
checkMany(100, measure, () => [text(5, characters), pick(encodings.slice(0, 7))]);
checkMany(200, from, () => [text(6, ["QUJD", "Q", "+/", "-_", " ", "\n", "!"]) + pick(["", "=", "==", "==="]), pick(["base64", "base64url"])]);
checkMany(100, from, () => [text(6, ["0a", "F", "7", "g", " "]), "hex"]);
checkMany(400, call, () => [[...bytes(below(9))], "toString", pick(encodings), place(), place()]);
checkMany(100, concat, () => [several(3, small), pick([undefined, 0, 3, 30])]);
checkMany(200, copy, () => [small(), below(8), place(), place(), place()]);
checkMany(100, call, () => [small(), "slice", place(), place()]);
checkMany(200, call, () => [small(), pick(["equals", "compare"]), Uint8Array.from(small())]);
checkMany(100, call, () => [small(), "compare", Uint8Array.from(small()), below(3), below(6), below(3), below(6)]);
checkMany(400, call, () => [small(), pick(["indexOf", "lastIndexOf", "includes"]), pick(["a", "ab", "", 98, 353, Uint8Array.of(0, 97)]), place()]);
checkMany(30, call, () => [small(), pick(["indexOf", "lastIndexOf"]), "61", ...pick([["hex"], [1, "hex"]])]);
checkMany(200, call, () => [small(), "fill", pick([7, "", "xé", Uint8Array.of(4, 5)]), ...pick([[], [below(4)], [below(4), below(9)]])]);
checkMany(300, call, () => [small(), "write", text(3, characters), ...pick([[], [below(4)], [below(4), below(6)]]), pick(["utf8", "utf16le", "latin1"])]);
checkMany(30, call, () => [[...bytes(pick([3, 4, 8]))], pick(["swap16", "swap32", "swap64"])]);

const numbers = [0, 1, -1, 1.5, -1.5, 127, 128, 255, 256, -129, 65535, -32768, 2 ** 31, -(2 ** 31), 2 ** 32 - 1, 2 ** 40, -(2 ** 40), NaN];
const bigints = [0n, -1n, 2n ** 63n - 1n, 2n ** 63n, -(2n ** 63n), 2n ** 64n - 1n, 2n ** 64n];
const types = ["Int", "UInt", "Uint"].flatMap((sign) => [sign, `${sign}16`, `${sign}32`, `Big${sign}64`]).concat("Float", "Double");
for (const type of ["Int8", "UInt8", "Uint8", ...types.flatMap((name) => [`${name}LE`, `${name}BE`])]) {
  const where = () => [pick([0, 0, 1, 2, 9, -1, 0.5]), ...(/int[LB]E/i.test(type) ? [1 + below(7)] : [])];
  // Engines differ in the bits they give to NaN.
  const values = type.startsWith("Big") ? bigints : /int/i.test(type) ? numbers : numbers.slice(0, -1);
  checkMany(10, call, () => [[...bytes(10)], `read${type}`, ...where()]);
  checkMany(15, call, () => [[...bytes(10)], `write${type}`, pick(values), ...where()]);
}

check(function staticMethodsTakeNew() {
  return [new Buffer.from("é"), new Buffer.alloc(2, 1), new Buffer.concat([Buffer.from("a")])].map((buffer) => buffer.toString("hex"));
});
