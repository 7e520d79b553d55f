import { engine, layout } from "./engine.ts";
import { registers } from "./registers.ts";

const indexes = new Map(layout.env.map((name, index) => [name, index]));

/** Calls a function of extism:host/env; link.go lists them. An i32 result is in the low bits. */
export function env(name: string, first = 0n, second = 0n): bigint {
  registers.setBigUint64(0, first, true);
  registers.setBigUint64(8, second, true);
  engine.call(indexes.get(name) as number);
  return registers.getBigUint64(0, true);
}
