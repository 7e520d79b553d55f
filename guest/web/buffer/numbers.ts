// Buffer's readUInt16LE, writeDoubleBE and their many relatives, made from their names.

import { checkInteger, outOfRange, rangeError, typeError } from "./errors.ts";

type Method = (this: Uint8Array, ...args: never[]) => number | bigint;

/** Makes every method that reads or writes a number. */
export function numberMethods(): Record<string, Method> {
  const methods: Record<string, Method> = {};
  for (const sign of ["Int", "UInt", "Uint"]) {
    const signed = sign === "Int";
    Object.assign(methods, integerMethods(`${sign}8`, signed, false, 1));
    for (const order of ["LE", "BE"]) {
      const little = order === "LE";
      Object.assign(
        methods,
        integerMethods(`${sign}16${order}`, signed, little, 2),
        integerMethods(`${sign}32${order}`, signed, little, 4),
        integerMethods(`${sign}${order}`, signed, little),
        bigIntMethods(`Big${sign}64${order}`, signed, little),
      );
    }
  }
  return Object.assign(
    methods,
    floatMethods("FloatLE", "Float32", true),
    floatMethods("FloatBE", "Float32", false),
    floatMethods("DoubleLE", "Float64", true),
    floatMethods("DoubleBE", "Float64", false),
  );
}

/** Makes a reader and a writer of integers. With no fixedSize, their caller gives the size in bytes. */
function integerMethods(name: string, signed: boolean, little: boolean, fixedSize?: number): Record<string, Method> {
  return {
    [`read${name}`](offset: number = 0, byteLength?: number): number {
      const size = fixedSize ?? checkInteger("byteLength", byteLength, 1, 6);
      checkOffset(this, offset, size);
      let value = 0;
      for (let index = 0; index < size; index++) value = value * 256 + this[offset + (little ? size - 1 - index : index)];
      return signed && value >= 256 ** size / 2 ? value - 256 ** size : value;
    },
    [`write${name}`](value: number, offset: number = 0, byteLength?: number): number {
      const size = fixedSize ?? checkInteger("byteLength", byteLength, 1, 6);
      const min = signed ? -(256 ** size) / 2 : 0;
      const max = min + 256 ** size - 1;
      if (value < min || value > max) throw outOfRange("value", value, min, max);
      checkOffset(this, offset, size);
      for (let index = 0, rest = Math.trunc(value); index < size; index++, rest = Math.floor(rest / 256)) {
        this[offset + (little ? index : size - 1 - index)] = rest;
      }
      return offset + size;
    },
  };
}

function bigIntMethods(name: string, signed: boolean, little: boolean): Record<string, Method> {
  return {
    [`read${name}`](offset: number = 0): bigint {
      return viewAt(this, offset, 8)[signed ? "getBigInt64" : "getBigUint64"](0, little);
    },
    [`write${name}`](value: bigint, offset: number = 0): number {
      if (typeof value !== "bigint") throw typeError("ERR_INVALID_ARG_TYPE", `The value must be a bigint, not ${typeof value}`);
      const min = signed ? -(2n ** 63n) : 0n;
      const max = min + 2n ** 64n - 1n;
      if (value < min || value > max) throw outOfRange("value", value, min, max);
      viewAt(this, offset, 8).setBigUint64(0, value, little);
      return offset + 8;
    },
  };
}

function floatMethods(name: string, type: "Float32" | "Float64", little: boolean): Record<string, Method> {
  const size = type === "Float32" ? 4 : 8;
  return {
    [`read${name}`](offset: number = 0): number {
      return viewAt(this, offset, size)[`get${type}`](0, little);
    },
    [`write${name}`](value: number, offset: number = 0): number {
      viewAt(this, offset, size)[`set${type}`](0, value, little);
      return offset + size;
    },
  };
}

function viewAt(bytes: Uint8Array, offset: number, size: number): DataView {
  checkOffset(bytes, offset, size);
  return new DataView(bytes.buffer, bytes.byteOffset + offset, size);
}

function checkOffset(bytes: Uint8Array, offset: number, size: number): void {
  if (bytes.length < size) throw rangeError("ERR_BUFFER_OUT_OF_BOUNDS", `A buffer of ${bytes.length} bytes cannot hold ${size}`);
  checkInteger("offset", offset, 0, bytes.length - size);
}
