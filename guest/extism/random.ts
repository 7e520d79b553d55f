// The engine seeds Math.random once, and a snapshot would give every instance
// that seed. This one draws on the host instead, a batch at a time.

import { engine } from "./engine.ts";

const pool = new Uint32Array(128);
let used = pool.length;

/** Gives 53 random bits, as a number in [0, 1). */
export function random(): number {
  if (used === pool.length) {
    engine.random(new Uint8Array(pool.buffer));
    used = 0;
  }
  return ((pool[used++] >>> 11) * 2 ** 32 + pool[used++]) / 2 ** 53;
}

/** Discards what was drawn while the program loaded. */
export function discardRandomness(): void {
  used = pool.length;
}
