// https://html.spec.whatwg.org/#multipart-form-data

import { concatBytes } from "../../web/convert.ts";
import { type Content, contentOf } from "../../web/fetch/content.ts";
import { decodeUtf8, encodeUtf8 } from "../../web/primitives.ts";
import { File } from "./blob.ts";

export type Entry = [name: string, value: string | File];

const withCrlf = (text: string): string => text.replace(/\r\n?|\n/g, "\r\n");
const escapeName = (name: string): string => name.replace(/["\r\n]/g, encodeURIComponent);
const unescapeName = (name: string): string => name.replace(/%(?:22|0D|0A)/gi, decodeURIComponent);

export function encodeMultipart(entries: Entry[]): Content {
  const parts = entries.map(([name, value]) => {
    const head = `Content-Disposition: form-data; name="${escapeName(withCrlf(name))}"`;
    if (typeof value === "string") return encodeUtf8(`${head}\r\n\r\n${withCrlf(value)}\r\n`);
    const fileHead = `${head}; filename="${escapeName(value.name)}"\r\nContent-Type: ${value.type || "application/octet-stream"}\r\n\r\n`;
    return concatBytes([encodeUtf8(fileHead), value[contentOf]().bytes, encodeUtf8("\r\n")]);
  });
  const boundary = unusedBoundary(parts);
  const opening = encodeUtf8(`--${boundary}\r\n`);
  const bytes = concatBytes([...parts.flatMap((part) => [opening, part]), encodeUtf8(`--${boundary}--\r\n`)]);
  return { bytes, type: `multipart/form-data; boundary=${boundary}` };
}

/** Math.random may be predictable, so each candidate is checked against the content. */
function unusedBoundary(parts: Uint8Array[]): string {
  for (;;) {
    const boundary = `----formdata-${Math.random().toString(36).slice(2)}`;
    if (parts.every((part) => indexOf(part, encodeUtf8(boundary), 0) < 0)) return boundary;
  }
}

export function decodeMultipart({ bytes, type }: Content): Entry[] {
  const boundary = parameter(type, "boundary") ?? refuse("its content type names no boundary");
  const delimiter = encodeUtf8(`\r\n--${boundary}`);
  const body = concatBytes([encodeUtf8("\r\n"), bytes]);
  const endOfPart = (from: number): number => {
    const end = indexOf(body, delimiter, from);
    return end < 0 ? refuse("it has no closing boundary") : end;
  };
  const entries: Entry[] = [];
  for (let start = endOfPart(0) + delimiter.length; decodeUtf8(body.subarray(start, start + 2)) !== "--"; ) {
    const end = endOfPart(start);
    entries.push(decodePart(body.subarray(start, end)));
    start = end + delimiter.length;
  }
  return entries;
}

function decodePart(part: Uint8Array): Entry {
  const headEnd = indexOf(part, encodeUtf8("\r\n\r\n"), 0);
  const head = decodeUtf8(part.subarray(0, Math.max(headEnd, 0)));
  const disposition = /^content-disposition:([^\r]*)/im.exec(head)?.[1] ?? "";
  const name = unescapeName(parameter(disposition, "name") ?? refuse("a part has no name"));
  const filename = parameter(disposition, "filename");
  const content = part.subarray(headEnd + 4);
  if (filename === undefined) return [name, decodeUtf8(content)];
  const type = /^content-type:([^\r]*)/im.exec(head)?.[1].trim() ?? "text/plain";
  return [name, new File([content], unescapeName(filename), { type })];
}

function parameter(header: string, wanted: string): string | undefined {
  for (const [, name, quoted, bare] of header.matchAll(/;\s*([\w*-]+)=(?:"([^"]*)"|([^;\s]*))/g)) {
    if (name.toLowerCase() === wanted) return quoted ?? bare;
  }
  return undefined;
}

function indexOf(bytes: Uint8Array, sought: Uint8Array, from: number): number {
  for (let at = bytes.indexOf(sought[0], from); at >= 0; at = bytes.indexOf(sought[0], at + 1)) {
    let matched = 1;
    while (matched < sought.length && bytes[at + matched] === sought[matched]) matched++;
    if (matched === sought.length) return at;
  }
  return -1;
}

function refuse(reason: string): never {
  throw new TypeError(`The body is not a multipart form: ${reason}`);
}
