// https://nodejs.org/api/querystring.html

import library from "unenv/dist/runtime/node/querystring.mjs";

export type ParsedUrlQuery = Record<string, string | string[] | undefined>;
type ParseOptions = { maxKeys?: number; decodeURIComponent?: (text: string) => string };
type StringifyOptions = { encodeURIComponent?: (text: string) => string };

export const parse: (text: string, separator?: string, equals?: string, options?: ParseOptions) => ParsedUrlQuery = library.parse;
export const stringify: (query?: object, separator?: string, equals?: string, options?: StringifyOptions) => string = library.stringify;
export const escape: (text: string) => string = library.escape;
export const unescape: (text: string) => string = library.unescape;

export { parse as decode, stringify as encode };
