// https://nodejs.org/api/path.html, as on POSIX systems.

import library from "path-browserify/index.js";

export interface ParsedPath {
  root: string;
  dir: string;
  base: string;
  ext: string;
  name: string;
}

export const sep = "/";
export const delimiter = ":";
export const basename: (path: string, suffix?: string) => string = library.basename;
export const dirname: (path: string) => string = library.dirname;
export const extname: (path: string) => string = library.extname;
export const isAbsolute: (path: string) => boolean = library.isAbsolute;
export const join: (...paths: string[]) => string = library.join;
export const normalize: (path: string) => string = library.normalize;
export const parse: (path: string) => ParsedPath = library.parse;

/** The working directory is the root. */
export function resolve(...paths: string[]): string {
  return library.resolve("/", ...paths);
}

export function relative(from: string, to: string): string {
  return library.relative(resolve(from), resolve(to));
}

export function format(parts: Partial<ParsedPath>): string {
  // The library predates the dot that Node adds.
  return library.format(parts?.ext && !parts.ext.startsWith(".") ? { ...parts, ext: `.${parts.ext}` } : parts);
}

export function toNamespacedPath(path: string): string {
  return path;
}

export const posix = { sep, delimiter, basename, dirname, extname, isAbsolute, join, normalize, parse, resolve, relative, format, toNamespacedPath };
