// The little of ASN.1 that keys need, on @noble's reader and writer of DER. What is written is hex.

import { DER } from "@noble/curves/abstract/der.js";

export const tags = { integer: 0x02, bits: 0x03, octets: 0x04, oid: 0x06, sequence: 0x30, field0: 0xa0, field1: 0xa1 } as const;

export interface Item {
  tag: number;
  content: Uint8Array;
}

/** Reads the first item of some bytes. */
export function readItem(bytes: Uint8Array): Item {
  return { tag: bytes[0], content: DER._tlv.decode(bytes[0] ?? 0, bytes).v };
}

export function contentOf(item: Item | undefined, tag: number): Uint8Array {
  if (item?.tag !== tag) throw new Error("its DER has another structure");
  return item.content;
}

export function readSequence(item: Item | undefined): Item[] {
  const items: Item[] = [];
  for (let rest = contentOf(item, tags.sequence); rest.length > 0; ) {
    const { v: content, l: after } = DER._tlv.decode(rest[0], rest);
    items.push({ tag: rest[0], content });
    rest = after;
  }
  return items;
}

/** Reads a bit string of whole bytes. */
export function readBits(item: Item | undefined): Uint8Array {
  return contentOf(item, tags.bits).subarray(1);
}

export function write(tag: number, ...contents: string[]): string {
  return DER._tlv.encode(tag, contents.join(""));
}

export function writeInteger(value: bigint): string {
  return write(tags.integer, DER._int.encode(value));
}

export function writeBits(hex: string): string {
  return write(tags.bits, "00", hex);
}
