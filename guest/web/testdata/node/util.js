import EventEmitter, { on, once } from "node:events";
import util, { callbackify, format, inherits, inspect, promisify, types } from "node:util";
import { check, checkAsync } from "../harness.js";

const options = { breakLength: 60, compact: 3, depth: 2 };
const cycle = { list: Array.from({ length: 30 }, (_, index) => index), map: new Map([[1, new Set("a")]]), deep: { a: { b: { c: 1 } } } };
cycle.self = cycle;
for (const value of [cycle, "a'b", 1n, new Date(0), Buffer.from("ab"), Uint8Array.of(1), { [inspect.custom]: () => "own" }]) check(() => inspect(value, options));
check(() => format("%s %d %j %o%%", "a", "2", { b: 1 }, 3, [4]));
check(() => inspect({ error: new RangeError("too far") }).includes("RangeError: too far"));
check(() => [format(new Error("outer", { cause: new Error("inner") })).match(/Error: \w+/g), inspect.custom in Error.prototype]);

const samples = [1, Object(1), "", new Date(), /a/, new Map(), new Error(), Promise.resolve(), async () => {}, function* () {}, Buffer.of(), new DataView(new ArrayBuffer(1)), new ArrayBuffer(1), null];
for (const name of ["isAnyArrayBuffer", "isAsyncFunction", "isBoxedPrimitive", "isDate", "isGeneratorFunction", "isMap", "isNativeError", "isPromise", "isTypedArray", "isUint8Array"]) {
  check(() => [name, samples.map((sample) => +types[name](sample)).join("")]);
}
check(() => [util.isDeepStrictEqual([1], [1]), util.isDeepStrictEqual([1], ["1"])]);

function Old() {
  EventEmitter.call(this);
}
inherits(Old, EventEmitter);
check(function emitsInOrder() {
  const seen = [];
  const emitter = new Old().once("a", (x) => seen.push(`once ${x}`)).prependListener("a", (x) => seen.push(`first ${x}`));
  return [emitter.emit("a", 1), emitter.emit("a", 2), emitter.emit("b"), seen];
});
check(() => new EventEmitter().emit("error", new RangeError()));

async function awaited(act) {
  const [emitter, controller] = [new EventEmitter(), new AbortController()];
  const waiting = once(emitter, "a", { signal: controller.signal });
  act(emitter, controller);
  return [await waiting.catch((error) => error.name), emitter.eventNames()];
}

export async function finish() {
  await checkAsync(() => awaited((emitter) => emitter.emit("a", 1, 2)));
  await checkAsync(() => awaited((emitter) => emitter.emit("error", new RangeError())));
  await checkAsync(() => awaited((_, controller) => controller.abort()));
  await checkAsync(async function iterates() {
    const [emitter, seen] = [new EventEmitter(), []];
    const events = on(emitter, "a");
    emitter.emit("a", 1);
    process.nextTick((value) => emitter.emit("a", value), 2);
    for await (const event of events) if (seen.push(event) === 2) break;
    return [seen, emitter.eventNames()];
  });
  await checkAsync(() => promisify((a, done) => done(null, a + 1))(1));
  await checkAsync(() => promisify(callbackify(() => Promise.reject(new RangeError())))());
}
