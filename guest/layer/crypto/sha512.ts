// SHA-512: FIPS 180-4, section 6.4. A 64-bit word is two neighbours in an
// Int32Array, the high one first, because a bigint would be allocated at every step.

import { primeRoots } from "../../web/crypto/constants.ts";

/** SHA-512's block function. */
export function sha512(hash: Int32Array, blocks: DataView): void {
  const w = new Int32Array(160);
  for (let offset = 0; offset < blocks.byteLength; offset += 128) {
    for (let i = 0; i < 32; i++) w[i] = blocks.getInt32(offset + i * 4);
    extendSchedule(w);
    const state = runRounds(hash.slice(), w);
    for (let i = 0; i < 16; i += 2) store(hash, i, hash[i] + state[i], (hash[i + 1] >>> 0) + (state[i + 1] >>> 0));
  }
}

function extendSchedule(w: Int32Array): void {
  for (let i = 32; i < 160; i += 2) {
    const xHigh = w[i - 30];
    const xLow = w[i - 29];
    const yHigh = w[i - 4];
    const yLow = w[i - 3];
    // The last term of each sigma is a shift, so nothing comes round into its high half.
    const high = (sigma0(xHigh, xLow) ^ (xHigh >>> 7)) + (sigma1(yHigh, yLow) ^ (yHigh >>> 6)) + w[i - 14] + w[i - 32];
    const low0 = sigma0(xLow, xHigh) ^ ((xLow >>> 7) | (xHigh << 25));
    const low1 = sigma1(yLow, yHigh) ^ ((yLow >>> 6) | (yHigh << 26));
    store(w, i, high, (low0 >>> 0) + (low1 >>> 0) + (w[i - 13] >>> 0) + (w[i - 31] >>> 0));
  }
}

/** Runs the 80 rounds on s, which holds the standard's a at 0, b at 2, and so on to h at 14. */
function runRounds(s: Int32Array, w: Int32Array): Int32Array {
  const k = primeRoots(3);
  for (let i = 0; i < 160; i += 2) {
    const t1High = s[14] + sum1(s[8], s[9]) + choose(s, 8) + k[i] + w[i];
    const t1Low = (s[15] >>> 0) + sum1(s[9], s[8]) + choose(s, 9) + (k[i + 1] >>> 0) + (w[i + 1] >>> 0);
    const t2High = sum0(s[0], s[1]) + majority(s, 0);
    const t2Low = sum0(s[1], s[0]) + majority(s, 1);
    s.copyWithin(2, 0);
    store(s, 8, s[8] + t1High, (s[9] >>> 0) + t1Low);
    store(s, 0, t1High + t2High, t1Low + t2Low);
  }
  return s;
}

/** Stores a sum, carrying what overflows its unsigned low half. */
function store(words: Int32Array, index: number, high: number, low: number): void {
  words[index] = high + Math.floor(low / 2 ** 32);
  words[index + 1] = low;
}

function choose(s: Int32Array, at: number): number {
  return ((s[at] & s[at + 2]) ^ (~s[at] & s[at + 4])) >>> 0;
}

function majority(s: Int32Array, at: number): number {
  return ((s[at] & s[at + 2]) ^ (s[at] & s[at + 4]) ^ (s[at + 2] & s[at + 4])) >>> 0;
}

// Each of these gives one half of the standard's rotations, from that half x and the other half y.

function sum0(x: number, y: number): number {
  return (((x >>> 28) | (y << 4)) ^ ((y >>> 2) | (x << 30)) ^ ((y >>> 7) | (x << 25))) >>> 0;
}

function sum1(x: number, y: number): number {
  return (((x >>> 14) | (y << 18)) ^ ((x >>> 18) | (y << 14)) ^ ((y >>> 9) | (x << 23))) >>> 0;
}

function sigma0(x: number, y: number): number {
  return ((x >>> 1) | (y << 31)) ^ ((x >>> 8) | (y << 24));
}

function sigma1(x: number, y: number): number {
  return ((x >>> 19) | (y << 13)) ^ ((y >>> 29) | (x << 3));
}
