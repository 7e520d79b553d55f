// In extism-js, BigInt.asUintN often returns a negative number: asUintN(64, -1n) is -1n.

import { replaceMethods } from "./replace.ts";

const { asIntN } = BigInt;

if (BigInt.asUintN(64, -1n) < 0n) {
  replaceMethods(BigInt, {
    asUintN(bits: number, value: bigint): bigint {
      const signed = asIntN(bits, value);
      return signed < 0n ? signed + (1n << BigInt(Math.trunc(bits))) : signed;
    },
  });
}
