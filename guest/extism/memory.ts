import { adopt, free, lengthOf, read, write } from "./arena.ts";
import { type Binary, bytesOf, bytesOfText, kindOf } from "./bytes.ts";
import { requireHost } from "./loading.ts";
import { isNumeric, toInteger } from "./registers.ts";
import { decodeUtf8 } from "./utf8.ts";

type I64 = number | bigint;

function addressOf(offset: I64): bigint {
  requireHost("Memory");
  if (!isNumeric(offset)) throw new TypeError(`an offset must be a number, not ${kindOf(offset)}`);
  return BigInt.asUintN(64, toInteger(offset));
}

/** A block of the host's arena. It lasts until it is freed or the call ends. */
export class MemoryHandle {
  constructor(
    public offset: I64,
    public len: I64,
  ) {}

  readBytes(): ArrayBuffer {
    return read(addressOf(this.offset)).buffer;
  }
  readString(): string {
    return decodeUtf8(read(addressOf(this.offset)));
  }
  readJsonObject<T>(): T {
    return JSON.parse(this.readString()) as T;
  }
  readUInt32(): number {
    return new DataView(this.readBytes()).getUint32(0, true);
  }
  readUInt64(): bigint {
    return new DataView(this.readBytes()).getBigUint64(0, true);
  }
  readFloat32(): number {
    return new DataView(this.readBytes()).getFloat32(0, true);
  }
  /** Reads a float64. The name is @extism/js-pdk's. */
  readUFloat64(): number {
    return new DataView(this.readBytes()).getFloat64(0, true);
  }
  free(): void {
    free(addressOf(this.offset));
  }
}

function allocate(bytes: Uint8Array): MemoryHandle {
  requireHost("Memory");
  return new MemoryHandle(write(bytes), BigInt(bytes.length));
}

/** Makes and finds blocks in the host's arena. */
export const Memory = {
  fromBuffer: (bytes: Binary): MemoryHandle => allocate(bytesOf(bytes, "Memory.fromBuffer")),
  fromString: (text: string): MemoryHandle => allocate(bytesOfText(text, "Memory.fromString")),
  fromJsonObject: (value: unknown): MemoryHandle => Memory.fromString(JSON.stringify(value) ?? ""),
  allocUInt32: (value: number): MemoryHandle => Memory.fromBuffer(Uint32Array.of(value)),
  allocUInt64: (value: bigint): MemoryHandle => Memory.fromBuffer(BigUint64Array.of(BigInt(value))),
  allocFloat32: (value: number): MemoryHandle => Memory.fromBuffer(Float32Array.of(value)),
  allocFloat64: (value: number): MemoryHandle => Memory.fromBuffer(Float64Array.of(value)),
  /** Extism cannot tell an empty block from none, so both give undefined. */
  find(offset: I64): MemoryHandle | undefined {
    const address = addressOf(offset);
    const length = lengthOf(address);
    return length === 0n ? undefined : new MemoryHandle(adopt(address), length);
  },
};
