import Stream, { PassThrough, Readable, Transform, Writable } from "node:stream";
import { buffer, json, text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import zlib from "node:zlib";
import { bytes, check, checkAsync } from "../harness.js";

// Made by Node, from "tide tide tide".
const gzipped = Buffer.from("H4sIAAAAAAAAAyvJTElVKIERALD3bPUOAAAA", "base64");

check(() => zlib.gunzipSync(gzipped).toString());
check(() => zlib.unzipSync(Buffer.concat([gzipped, gzipped])).toString());
check(() => zlib.inflateRawSync(gzipped.subarray(10)).toString());
check(() => zlib.gunzipSync(gzipped, { maxOutputLength: 3 }));
check(() => zlib.deflateSync("a", { level: 10 }));
for (const damaged of [gzipped.subarray(0, 15), Buffer.from("not gzip at all")]) {
  try {
    zlib.gunzipSync(damaged);
  } catch (error) {
    console.log(error.code, error.message);
  }
}
for (const [pack, unpack] of [["gzip", "gunzip"], ["deflate", "inflate"], ["deflate", "unzip"], ["deflateRaw", "inflateRaw"]]) {
  for (const data of [Buffer.of(), Buffer.alloc(70000, bytes(7))]) check(() => zlib[`${unpack}Sync`](zlib[`${pack}Sync`](data)).equals(data));
}
check(() => [new PassThrough() instanceof Stream, Stream.Readable === Readable]);

const upper = () => new Transform({ transform: (chunk, _, done) => done(chunk.length > 3 ? new RangeError() : null, chunk.toString().toUpperCase()) });

async function piped(chunks) {
  const seen = [];
  await pipeline(Readable.from(chunks), upper(), new Writable({ write: (chunk, _, done) => done(void seen.push(`${chunk}`)) }));
  return seen;
}

export async function finish() {
  await checkAsync(piped, ["a", "é"]);
  await checkAsync(piped, ["a", "too long"]);
  await checkAsync(() => Readable.from([1, 2, 3]).map((n) => n * 2).filter((n) => n > 2).toArray());
  await checkAsync(() => Readable.from([Buffer.of(0xc3), Buffer.of(0xa9)], { objectMode: false }).setEncoding("utf8").toArray());
  await checkAsync(() => json(Readable.from(["[1,", "2]"]).pipe(zlib.createGzip()).pipe(zlib.createGunzip())));
  await checkAsync(() => text(Readable.from([gzipped, gzipped]).pipe(zlib.createGunzip())));
  await checkAsync(() => buffer(Readable.from([gzipped.subarray(0, 15)]).pipe(zlib.createGunzip())));
  await checkAsync(() => new Promise((resolve) => zlib.gunzip(gzipped, (error, result) => resolve([error, `${result}`]))));
}
