// A parsed URL, and the steps that the parser and the setters share.

import { parseHost } from "./host.ts";
import { fragmentSet, pathSet, percentEncode, querySet, specialQuerySet } from "./percent.ts";

/** https://url.spec.whatwg.org/#concept-url. Every part is already percent-encoded. */
export interface UrlRecord {
  scheme: string;
  username: string;
  password: string;
  host: string | null;
  /** Empty for the scheme's default. */
  port: string;
  /** Segments, or one opaque string as in "mailto:a@b". */
  path: string[] | string;
  query: string | null;
  fragment: string | null;
}

const defaultPorts = new Map([
  ["file", ""],
  ["ftp", "21"],
  ["http", "80"],
  ["https", "443"],
  ["ws", "80"],
  ["wss", "443"],
]);

/** Tells whether scheme is one of those whose URLs always have a host, and read "\" as "/". */
export function isSpecial(scheme: string): boolean {
  return defaultPorts.has(scheme);
}

/** Turns backslashes into slashes where url's scheme treats them alike. */
export function normalizeSlashes(url: UrlRecord, text: string): string {
  return isSpecial(url.scheme) ? text.replaceAll("\\", "/") : text;
}

/** Removes the tabs and line breaks that a URL may hold anywhere. */
export function stripBreaks(text: string): string {
  return text.replaceAll("\t", "").replaceAll("\n", "").replaceAll("\r", "");
}

/** Sets the host, or leaves url alone and gives false if text is not one. */
export function setHost(url: UrlRecord, text: string): boolean {
  const file = url.scheme === "file";
  const host = file && text === "" ? "" : parseHost(text, isSpecial(url.scheme));
  if (host !== null) url.host = file && host === "localhost" ? "" : host;
  return host !== null;
}

/** Sets the port, or leaves url alone and gives false if text is not one. */
export function setPort(url: UrlRecord, text: string): boolean {
  if (/\D/.test(text) || Number(text) > 0xffff) return false;
  const port = text && String(Number(text));
  url.port = port === defaultPorts.get(url.scheme) ? "" : port;
  return true;
}

/** Sets the query from text that has no leading "?". */
export function setQuery(url: UrlRecord, text: string): void {
  url.query = percentEncode(text, isSpecial(url.scheme) ? specialQuerySet : querySet);
}

/** Sets the fragment from text that has no leading "#". */
export function setFragment(url: UrlRecord, text: string): void {
  url.fragment = percentEncode(text, fragmentSet);
}

/** Sets the path from text that starts at the root. */
export function setPath(url: UrlRecord, text: string): void {
  url.path = text === "" && !isSpecial(url.scheme) ? [] : walkPath(url.scheme, [], text.startsWith("/") ? text.slice(1) : text);
}

/** Follows a relative path from the folder start, resolving "." and "..". */
export function walkPath(scheme: string, start: readonly string[], relative: string): string[] {
  let path = [...start];
  const segments = percentEncode(relative, pathSet).split("/");
  segments.forEach((segment, index) => {
    const dots = segment.includes("%") ? segment.replace(/%2e/gi, ".") : segment;
    if (dots === "..") path = dropLastSegment(scheme, path);
    if (dots !== "." && dots !== "..") {
      path.push(scheme === "file" && path.length === 0 ? segment.replace(/^([a-z])\|$/i, "$1:") : segment);
    } else if (index === segments.length - 1) {
      path.push("");
    }
  });
  return path;
}

/** Gives path without its last segment, unless that is the drive letter of a file URL. */
export function dropLastSegment(scheme: string, path: string[]): string[] {
  return scheme === "file" && path.length === 1 && isDrive(path[0]) ? path : path.slice(0, -1);
}

/** Tells whether segment is a Windows drive such as "C:". */
export function isDrive(segment: string): boolean {
  return /^[a-z]:$/i.test(segment);
}

/** Writes the host, with the port if there is one. */
export function serializeHost(url: UrlRecord): string {
  return (url.host ?? "") + (url.port && `:${url.port}`);
}

/** Writes the path. */
export function serializePath(url: UrlRecord): string {
  return typeof url.path === "string" ? url.path : url.path.map((segment) => `/${segment}`).join("");
}

/** Writes the whole URL. */
export function serialize(url: UrlRecord): string {
  const path = serializePath(url);
  const credentials = url.username + (url.password && `:${url.password}`);
  let text = `${url.scheme}:`;
  if (url.host !== null) text += `//${credentials && `${credentials}@`}${serializeHost(url)}`;
  // Without this, the path would be read back as a host.
  else if (path.startsWith("//")) text += "/.";
  text += path;
  if (url.query !== null) text += `?${url.query}`;
  if (url.fragment !== null) text += `#${url.fragment}`;
  return text;
}
