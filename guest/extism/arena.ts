// The arena is the host's memory, through which all bytes cross.
//
// Most hosts empty it before each call. js-sdk in worker mode never does, so its
// blocks are tracked here and freed when the call ends. Its addresses are easy
// to tell: they are a block's serial number, shifted left by 48 bits.

import { engine } from "./engine.ts";
import { env } from "./env.ts";
import { callHost, forgetFrees, freePostponed, isPostponed, postpone } from "./postponed.ts";
import { registers } from "./registers.ts";
import { encodeUtf8 } from "./utf8.ts";

const serialStep = 1n << 48n;

/** The js-sdk blocks of this call that are not yet freed. */
const tracked = new Set<bigint>();
/** The highest js-sdk address seen in this call. */
let newest = 0n;
/** The output or error of the previous call, which had to outlive it. */
let lastAnswer = 0n;

/** Takes charge of a block that the host made. */
export function adopt(address: bigint): bigint {
  if (address >= serialStep) {
    tracked.add(address);
    if (address > newest) newest = address;
  }
  return address;
}

/** js-sdk keeps a block that it refused, and would go on counting it against the limit. */
function freeRefused(length: bigint): void {
  const unseenBlocks = 64n; // how many a host function may have made since `newest`
  if (newest === 0n) return;
  for (let address = newest + unseenBlocks * serialStep; address > newest; address -= serialStep) {
    if (lengthOf(address) === length) return freeNow(address);
  }
}

/** Returns a new block's address, or 0 if the arena has no room. */
function allocate(length: bigint): bigint {
  const address = adopt(env("alloc", length));
  if (address !== 0n || length === 0n) return address;
  freeRefused(length);
  return freePostponed() ? allocate(length) : 0n;
}

/** Copies bytes into a new block, and gives its address. That of an empty block may be 0. */
export function write(bytes: Uint8Array): bigint {
  const length = BigInt(bytes.length);
  const address = allocate(length);
  if (address === 0n && length > 0n) {
    const error = new RangeError(`the host's arena has no room for ${length} bytes`);
    error.name = "ArenaFullError";
    throw error;
  }
  registers.setBigUint64(0, address, true);
  engine.store(bytes);
  return address;
}

/** Copies text into a new block, as UTF-8. */
export function writeText(text: string): bigint {
  return write(encodeUtf8(text));
}

/** Gives a block's length. The null address, which hosts give for an empty answer, has 0. */
export function lengthOf(address: bigint): bigint {
  return address === 0n || isPostponed(address) ? 0n : env("length", address);
}

/** Copies a block out of the arena. */
export function read(address: bigint, length = lengthOf(address)): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(Number(length));
  registers.setBigUint64(0, address, true);
  engine.load(bytes);
  return bytes;
}

/** Frees a block. The null address is ignored. */
export function free(address: bigint): void {
  if (address >= serialStep && postpone(address, lengthOf(address))) tracked.delete(address);
  else freeNow(address);
}

function freeNow(address: bigint): void {
  tracked.delete(address);
  if (address !== 0n) env("free", address);
}

/** Reads and frees a block that the host returned. The null address gives null. */
export function take(address: bigint): Uint8Array<ArrayBuffer> | null {
  if (address === 0n) return null;
  const bytes = read(adopt(address));
  free(address);
  return bytes;
}

/**
 * Calls a function of the host with new blocks. Hosts differ on who frees those,
 * and a second free is safe only in js-sdk, which never reuses an address.
 */
export function lend(name: string, first: bigint, second = 0n): bigint {
  const result = callHost(() => env(name, first, second));
  if (tracked.has(first)) free(first);
  if (tracked.has(second)) free(second);
  return result;
}

/** Starts a call: frees the previous answer, unless the host has emptied the arena since. */
export function openArena(input: bigint): void {
  tracked.clear();
  forgetFrees();
  newest = 0n;
  adopt(input);
  if (lastAnswer >= serialStep) {
    // Serial numbers start again only when the arena is emptied.
    const latest = input || adopt(env("alloc", 0n));
    if (latest > lastAnswer) freeNow(lastAnswer);
  }
  lastAnswer = 0n;
}

/** Leaves this call's blocks to a calling module, which may still read them. */
export function handOver(): void {
  tracked.clear();
}

/** Ends a call: frees its blocks, and writes the one that the host is to read. */
export function closeArena(answer: Uint8Array | undefined): bigint {
  for (const address of tracked) freeNow(address);
  freePostponed();
  if (answer) lastAnswer = write(answer);
  return lastAnswer;
}
