// https://nodejs.org/api/assert.html

import { type Assert, strict } from "./assert-strict.ts";
import * as assertions from "./internal/assertions.ts";

export * from "./internal/assertions.ts";
export { strict };

const assert: Assert = Object.assign((value: unknown, message?: string) => assertions.ok(value, message), assertions, { strict }) as Assert;

export default assert;
