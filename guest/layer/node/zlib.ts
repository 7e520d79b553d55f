// https://nodejs.org/api/zlib.html: gzip and deflate.

import { type Callback, checkFunction, type Data } from "./internal/arguments.ts";
import { codeAll, compressor, decompressor, finish, type Options, type StartCoder } from "./internal/flate.ts";
import { Transform, type TransformCallback } from "./stream.ts";

export type { Options as ZlibOptions };

export const constants = {
  Z_NO_FLUSH: 0, Z_PARTIAL_FLUSH: 1, Z_SYNC_FLUSH: 2, Z_FULL_FLUSH: 3, Z_FINISH: finish,
  Z_NO_COMPRESSION: 0, Z_BEST_SPEED: 1, Z_BEST_COMPRESSION: 9, Z_DEFAULT_COMPRESSION: -1,
  Z_DEFAULT_STRATEGY: 0, Z_FILTERED: 1, Z_HUFFMAN_ONLY: 2, Z_RLE: 3, Z_FIXED: 4,
} as const;

type AtOnce = (data: Data, options?: Options) => Buffer;
interface WithCallback {
  (data: Data, options: Options, callback: Callback<Buffer>): void;
  (data: Data, callback: Callback<Buffer>): void;
}

/** Returns the three forms that Node has of each function. */
function forms(start: StartCoder): [AtOnce, WithCallback, (options?: Options) => Transform] {
  return [
    (data, options) => codeAll(start, data, options),
    (data: Data, ...rest: unknown[]) => {
      const callback = rest.pop();
      checkFunction("callback", callback);
      Promise.resolve()
        .then(() => codeAll(start, data, rest[0] as Options))
        .then((result) => callback(null, result), (error) => callback(error));
    },
    (options = {}) => codingStream(start, options),
  ];
}

function codingStream(start: StartCoder, options: Options): Transform {
  const code = start(options, (chunk) => stream.push(chunk));
  const step = (bytes: Uint8Array, isLast: boolean, done: TransformCallback): void => {
    try {
      code(bytes, isLast ? (options.finishFlush ?? finish) : (options.flush ?? constants.Z_NO_FLUSH));
    } catch (error) {
      return done(error as Error);
    }
    done();
  };
  const stream: Transform = new Transform({
    ...options,
    // Node ignores these three.
    encoding: undefined,
    objectMode: false,
    writableObjectMode: false,
    transform: (chunk, _, done) => step(chunk, false, done),
    flush: (done) => step(new Uint8Array(0), true, done),
  });
  return stream;
}

export const [deflateSync, deflate, createDeflate] = forms(compressor("zlib"));
export const [deflateRawSync, deflateRaw, createDeflateRaw] = forms(compressor("raw"));
export const [gzipSync, gzip, createGzip] = forms(compressor("gzip"));
export const [inflateSync, inflate, createInflate] = forms(decompressor("zlib"));
export const [inflateRawSync, inflateRaw, createInflateRaw] = forms(decompressor("raw"));
export const [gunzipSync, gunzip, createGunzip] = forms(decompressor("gzip"));
export const [unzipSync, unzip, createUnzip] = forms(decompressor("either"));
