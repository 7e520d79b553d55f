// Buffer's errors carry Node's codes, which some libraries test for.

/** Makes a TypeError with a code. */
export function typeError(code: string, message: string): TypeError {
  return Object.assign(new TypeError(message), { code });
}

/** Makes a RangeError with a code. */
export function rangeError(code: string, message: string): RangeError {
  return Object.assign(new RangeError(message), { code });
}

/** Makes the error for the argument called name being outside min to max. */
export function outOfRange(name: string, value: number | bigint, min: number | bigint, max: number | bigint): RangeError {
  return rangeError("ERR_OUT_OF_RANGE", `The ${name} must be a whole number from ${min} to ${max}, not ${value}`);
}

/** Gives value back if it is a whole number from min to max, and throws otherwise. */
export function checkInteger(name: string, value: unknown, min: number, max: number = Number.MAX_SAFE_INTEGER): number {
  if (typeof value !== "number") throw typeError("ERR_INVALID_ARG_TYPE", `The ${name} must be a number, not ${typeof value}`);
  if (!Number.isInteger(value) || value < min || value > max) throw outOfRange(name, value, min, max);
  return value;
}

/** Gives value back if it is a Uint8Array, and throws otherwise. */
export function checkBytes(name: string, value: unknown): Uint8Array {
  if (value instanceof Uint8Array) return value;
  throw typeError("ERR_INVALID_ARG_TYPE", `The ${name} must be a Buffer or a Uint8Array, not ${typeof value}`);
}
