// In extism-js, the items of Array.fromAsync's result are not enumerable.

import { replaceMethods } from "./replace.ts";

type Source = Partial<AsyncIterable<unknown> & Iterable<unknown>> & ArrayLike<unknown>;
type Mapper = (item: unknown, index: number) => unknown;

replaceMethods(Array, {
  async fromAsync(this: unknown, source: Source, mapper?: Mapper, thisArg?: unknown): Promise<unknown[]> {
    if (mapper !== undefined && typeof mapper !== "function") throw new TypeError("Array.fromAsync: the mapper is not a function");
    const isIterable = (source[Symbol.asyncIterator] ?? source[Symbol.iterator]) != null;
    const result: unknown[] = typeof this === "function" ? Reflect.construct(this, []) : [];
    let count = 0;
    for await (const item of isIterable ? (source as AsyncIterable<unknown>) : Array.from(source)) {
      result[count] = mapper ? await mapper.call(thisArg, item, count) : item;
      count++;
    }
    result.length = count;
    return result;
  },
});
