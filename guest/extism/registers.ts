// Numbers cross between JavaScript and WebAssembly in a row of 8-byte registers.
// Arguments fill them in order, and a result comes back in the first.

import { type NumberType, layout } from "./engine.ts";

const count = Math.max(2, ...[...layout.host, ...layout.exports].map(({ params }) => params.length));

export const registers = new DataView(new ArrayBuffer(8 * count));

/** Reads a register. An i64 is a number, as in extism-js, unless that would change it. */
export function readRegister(index: number, type: NumberType): number | bigint {
  const at = 8 * index;
  if (type === "i32") return registers.getInt32(at, true);
  if (type === "f32") return registers.getFloat32(at, true);
  if (type === "f64") return registers.getFloat64(at, true);
  const value = registers.getBigInt64(at, true);
  return BigInt(Number(value)) === value ? Number(value) : value;
}

/** Writes a register. An integer wraps around to fit. */
export function writeRegister(index: number, type: NumberType, value: number | bigint): void {
  const at = 8 * index;
  if (type === "f32") registers.setFloat32(at, Number(value), true);
  else if (type === "f64") registers.setFloat64(at, Number(value), true);
  else registers.setBigInt64(at, toInteger(value), true);
}

/** Drops the fraction. What is not finite becomes 0. */
export function toInteger(value: number | bigint): bigint {
  if (typeof value === "bigint") return value;
  // As a number, the largest i64 is rounded up, and would wrap around to the smallest.
  if (value === 2 ** 63) return 2n ** 63n - 1n;
  return Number.isFinite(value) ? BigInt(Math.trunc(value)) : 0n;
}

/** Tells whether a register can take the value. */
export function isNumeric(value: unknown): value is number | bigint {
  return typeof value === "number" || typeof value === "bigint";
}
