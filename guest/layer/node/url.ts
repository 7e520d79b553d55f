// https://nodejs.org/api/url.html

import * as library from "unenv/dist/runtime/node/url.mjs";
import type { URLSearchParams as Params } from "../../web/url/search-params.ts";
import type { URL as Address } from "../../web/url/url.ts";
import type { ParsedUrlQuery } from "./querystring.ts";

export type URL = Address;
export const URL: typeof Address = globalThis.URL;
export type URLSearchParams = Params;
export const URLSearchParams: typeof Params = globalThis.URLSearchParams;

type TextPart = "auth" | "hash" | "host" | "hostname" | "path" | "pathname" | "port" | "protocol" | "search";

/** What the older parser returns. */
export interface Url extends Record<TextPart, string | null> {
  href: string;
  slashes: boolean | null;
  query: string | ParsedUrlQuery | null;
}

export const Url: new () => Url = library.Url;
export const parse: (text: string, parseQuery?: boolean, slashesDenoteHost?: boolean) => Url = library.parse;
export const resolve: (from: string, to: string) => string = library.resolve;
export const format: (url: URL | Partial<Url> | string, options?: Partial<Record<"auth" | "fragment" | "search" | "unicode", boolean>>) => string = library.format;
export const fileURLToPath: (url: URL | string) => string = library.fileURLToPath;
export const pathToFileURL: (path: string) => URL = library.pathToFileURL;
export const urlToHttpOptions: (url: URL) => Record<string, string | number> = library.urlToHttpOptions;

export function domainToASCII(domain: string): string {
  try {
    return new URL(`http://${domain}`).hostname;
  } catch {
    return "";
  }
}

export function domainToUnicode(domain: string): string {
  return library.domainToUnicode(domainToASCII(domain));
}
