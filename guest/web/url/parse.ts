// The URL parser: https://url.spec.whatwg.org/#concept-basic-url-parser. The standard steps through
// one character at a time, which is slow in an interpreter; this cuts the text into its parts instead.

import { splitPort } from "./host.ts";
import { opaqueSet, percentEncode, userinfoSet } from "./percent.ts";
import {
  dropLastSegment,
  isDrive,
  isSpecial,
  normalizeSlashes,
  setFragment,
  setHost,
  setPath,
  setPort,
  setQuery,
  stripBreaks,
  type UrlRecord,
  walkPath,
} from "./record.ts";

/** Parses input, relative to base if need be. It gives null for what is not a URL. */
export function parseUrl(input: string, base?: UrlRecord): UrlRecord | null {
  const text = stripBreaks(trimControls(input));
  const [, written, body, query, fragment] = /^(?:([a-z][a-z\d+.-]*):)?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/is.exec(text)!;
  const scheme = written?.toLowerCase() ?? base?.scheme;
  if (!scheme) return null;
  // "http:page" is relative to an http base, but "mailto:a" is never relative.
  const relativeTo = !written || (isSpecial(scheme) && scheme === base?.scheme) ? base : undefined;
  if (typeof relativeTo?.path === "string" && !text.startsWith("#")) return null;

  const url: UrlRecord = { scheme, username: "", password: "", host: null, port: "", path: [], query: null, fragment: null };
  if (relativeTo && body === "") Object.assign(url, relativeTo, { fragment: null });
  else if (!parseBody(url, normalizeSlashes(url, body), relativeTo)) return null;

  if (query !== undefined) setQuery(url, query);
  if (fragment !== undefined) setFragment(url, fragment);
  return url;
}

/** Removes the spaces and the controls at both ends. */
function trimControls(text: string): string {
  let start = 0;
  let end = text.length;
  while (text.charCodeAt(start) <= 0x20) start++;
  while (end > start && text.charCodeAt(end - 1) <= 0x20) end--;
  return text.slice(start, end);
}

/** Parses what lies between the scheme and the query. */
function parseBody(url: UrlRecord, body: string, base?: UrlRecord): boolean {
  if (url.scheme === "file") return parseFileBody(url, body, base);
  if (isSpecial(url.scheme) && (!base || body.startsWith("//"))) return parseAuthorityAndPath(url, body.slice(/^\/*/.exec(body)![0].length));
  if (body.startsWith("//")) return parseAuthorityAndPath(url, body.slice(2));

  if (base) Object.assign(url, base, { query: null, fragment: null });
  if (body.startsWith("/")) setPath(url, body);
  else if (base) url.path = walkPath(url.scheme, folderOf(base), body);
  // A last space is escaped so that it survives the removal of the query or the fragment.
  else url.path = percentEncode(body, opaqueSet).replace(/ $/, "%20");
  return true;
}

function parseAuthorityAndPath(url: UrlRecord, text: string): boolean {
  const [authority] = text.split("/", 1);
  const at = authority.lastIndexOf("@");
  if (at >= 0) {
    const [username, ...password] = authority.slice(0, at).split(":");
    url.username = percentEncode(username, userinfoSet);
    url.password = percentEncode(password.join(":"), userinfoSet);
  }
  const [host, port = ""] = splitPort(authority.slice(at + 1));
  if (host === "" && authority !== "") return false;
  setPath(url, text.slice(authority.length));
  return setHost(url, host) && setPort(url, port);
}

function parseFileBody(url: UrlRecord, body: string, base?: UrlRecord): boolean {
  if (body.startsWith("//")) {
    const rest = body.slice(2);
    const host = startsWithDrive(rest) ? "" : rest.split("/", 1)[0];
    setPath(url, rest.slice(host.length));
    return setHost(url, host);
  }

  const relative = body.replace(/^\//, "");
  let start: string[] = [];
  if (base && !startsWithDrive(relative)) {
    // A path from the root stays on the base's drive.
    start = relative === body ? folderOf(base) : [base.path[0]].filter(isDrive);
  }
  url.host = base?.host ?? "";
  url.path = walkPath("file", start, relative);
  return true;
}

function startsWithDrive(text: string): boolean {
  return /^[a-z][:|](?:\/|$)/i.test(text);
}

function folderOf(url: UrlRecord): string[] {
  return typeof url.path === "string" ? [] : dropLastSegment(url.scheme, url.path);
}
