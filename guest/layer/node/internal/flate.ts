// Node's options and errors around pako, which is zlib in JavaScript.

import { Deflate, Inflate, type Z_FlushMode, type Z_Strategy } from "pako";
import { checkInteger, rangeError } from "../../../web/buffer/errors.ts";
import { type Data, refuseOptions, toBuffer, toBytes } from "./arguments.ts";

export interface Options {
  level?: number;
  memLevel?: number;
  strategy?: number;
  windowBits?: number;
  chunkSize?: number;
  dictionary?: Uint8Array;
  flush?: number;
  finishFlush?: number;
  maxOutputLength?: number;
}

/** How the compressed bytes are wrapped. "either" reads both gzip and zlib. */
export type Wrapper = "zlib" | "raw" | "gzip" | "either";

/** Takes bytes, and passes on what they give. The flush mode is one of zlib's. */
export type Coder = (bytes: Uint8Array, flush: number) => void;
export type StartCoder = (options: Options, emit: (chunk: Buffer) => void) => Coder;

export const finish: number = 4;
const gzipMark = 0x1f;

const errorCodes: Record<number, string> = { 2: "Z_NEED_DICT", [-2]: "Z_STREAM_ERROR", [-3]: "Z_DATA_ERROR", [-5]: "Z_BUF_ERROR" };

function zlibError(errno: number, message: string): Error {
  return Object.assign(new Error(message), { errno, code: errorCodes[errno] });
}

function commonOptions(wrapper: Wrapper, options: Options): { windowBits: number; dictionary: Uint8Array } {
  checkInteger("chunkSize", options.chunkSize ?? 64, 64); // any valid size gives the same bytes
  const bits = checkInteger("windowBits", options.windowBits || 15, 8, 15);
  return { windowBits: { zlib: bits, raw: -bits, gzip: bits + 16, either: bits + 32 }[wrapper], dictionary: options.dictionary ?? new Uint8Array(0) };
}

export function compressor(wrapper: Wrapper): StartCoder {
  return (options, emit) => {
    const deflate = new Deflate({
      level: checkInteger("level", options.level ?? -1, -1, 9),
      memLevel: checkInteger("memLevel", options.memLevel ?? 8, 1, 9),
      strategy: checkInteger("strategy", options.strategy ?? 0, 0, 4) as Z_Strategy,
      ...commonOptions(wrapper, options),
    });
    deflate.onData = (chunk: Uint8Array) => emit(toBuffer(chunk));
    return (bytes, flush) => {
      deflate.push(bytes, flush as Z_FlushMode);
      if (deflate.err) throw zlibError(deflate.err, deflate.msg);
    };
  };
}

export function decompressor(wrapper: Wrapper): StartCoder {
  return (options, emit) => {
    const start = (): Inflate => Object.assign(new Inflate(commonOptions(wrapper, options)), { onData: (chunk: Uint8Array) => emit(toBuffer(chunk)) });
    let inflate = start();
    return (bytes, flush) => {
      // A gzip file may have several members, and pako stops if one ends with its chunk.
      if (inflate.ended && bytes[0] === gzipMark && (wrapper === "gzip" || wrapper === "either")) inflate = start();
      inflate.push(bytes, flush as Z_FlushMode);
      if (inflate.err) throw zlibError(inflate.err, inflate.err === -5 ? "unexpected end of file" : inflate.msg);
    };
  };
}

/** Runs a coder over the whole of its input. */
export function codeAll(start: StartCoder, data: Data, given?: Options | null): Buffer {
  const options = given ?? {};
  refuseOptions("zlib", options, ["info"]);
  const chunks: Buffer[] = [];
  let length = 0;
  const code = start(options, (chunk) => {
    length += chunk.length;
    if (length > (options.maxOutputLength ?? Infinity)) throw rangeError("ERR_BUFFER_TOO_LARGE", `Cannot create a Buffer larger than ${options.maxOutputLength} bytes`);
    chunks.push(chunk);
  });
  code(toBytes("buffer", data), options.finishFlush ?? finish);
  return Buffer.concat(chunks);
}
