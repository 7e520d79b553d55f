// https://nodejs.org/api/assert.html#strict-assertion-mode

import * as assertions from "./internal/assertions.ts";

type Comparison = typeof assertions.strictEqual;

export * from "./internal/assertions.ts";
export const equal: Comparison = assertions.strictEqual;
export const notEqual: Comparison = assertions.notStrictEqual;
export const deepEqual: Comparison = assertions.deepStrictEqual;
export const notDeepEqual: Comparison = assertions.notDeepStrictEqual;

export type Assert = typeof assertions & typeof assertions.ok & { strict: Assert };

export const strict: Assert = Object.assign((value: unknown, message?: string) => assertions.ok(value, message), assertions, { equal, notEqual, deepEqual, notDeepEqual }) as Assert;
strict.strict = strict;

export default strict;
