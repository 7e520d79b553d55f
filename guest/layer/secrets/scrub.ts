// Finds the values that this instance has handed out, in the spellings that an API may echo.

import { btoa } from "../../web/encoding/base64.ts";
import { fromCodeUnits } from "../../web/encoding/units.ts";
import { encodeUtf8 } from "../../web/primitives.ts";

/** A shorter spelling counts only as a whole word, as in the sandbox's masker. */
const shortLength = 12;
/** Fewer characters of base64 would match by chance. */
const leastBase64 = 6;
const leastLine = 32;

interface Spelling {
  text: string;
  name: string;
  isWord: boolean;
}

const values = new Set<string>();
const spellings: Spelling[] = [];

export const holdsSecrets = (): boolean => values.size > 0;

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);

const escapeUnits = (text: string, units: RegExp): string =>
  text.replace(units, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

const percentEncoded = (text: string, more: RegExp): string =>
  encodeURIComponent(text).replace(more, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);

const entities: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

function escaped(value: string): string[] {
  const json = inJson(value);
  const inUrl = [encodeURI(value), encodeURIComponent(value), percentEncoded(value, /[!'()*]/g), percentEncoded(value, /[!'()~]/g).replaceAll("%20", "+")];
  const once = [
    json, json.replaceAll("/", "\\/"), escapeUnits(json, /[^ -~]/g), escapeUnits(json, /[<>&]/g),
    value.replace(/[&<>"']/g, (mark) => entities[mark]),
    ...inUrl, ...inUrl.map((text) => text.replace(/%../g, (code) => code.toLowerCase())),
  ];
  return [value, ...once, ...once.map(inJson)];
}

/** In a basic login the value follows a user's name, so it may start at any of three offsets. The edges depend on its neighbours. */
function withinBase64(binary: string): string[] {
  return [0, 1, 2]
    .map((offset) => btoa("\0".repeat(offset) + binary).slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + binary.length) * 4) / 3)))
    .filter((text) => text.length >= leastBase64)
    .flatMap((text) => [text, text.replaceAll("/", "\\/"), text.replaceAll("+", "-").replaceAll("/", "_")]);
}

export function remember(name: string, value: string): void {
  if (values.has(value)) return;
  values.add(value);
  const binary = fromCodeUnits(encodeUtf8(value));
  // A log may indent or requote each line of a private key.
  const lines = value.split(/\r?\n/).filter((line) => line.length >= leastLine);
  for (const text of new Set([...escaped(value), ...lines, btoa(binary).replaceAll("=", "")])) spellings.push({ text, name, isWord: text.length < shortLength });
  for (const text of new Set(withinBase64(binary))) spellings.push({ text, name, isWord: false });
}

/** The letter of an escape, as in \n or %3D, does not make a word longer. */
function isWithinWord(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - 6), start);
  return /[a-z0-9]/i.test(text[end] ?? "") || (/[a-z0-9]$/i.test(before) && !/(\\[nrt]|\\u[0-9a-f]{4}|%[0-9a-f]{2})$/i.test(before));
}

export interface Match {
  start: number;
  end: number;
  name: string;
}

/** Returns the matches in order. They may overlap. */
export function find(text: string): Match[] {
  const matches: Match[] = [];
  for (const { text: part, name, isWord } of spellings) {
    for (let start = text.indexOf(part); start >= 0; start = text.indexOf(part, start + 1)) {
      const end = start + part.length;
      if (!isWord || !isWithinWord(text, start, end)) matches.push({ start, end, name });
    }
  }
  return matches.sort((a, b) => a.start - b.start);
}

export function scrub(text: string): string {
  let scrubbed = "";
  let copied = 0;
  for (const { start, end, name } of find(text)) {
    if (start >= copied) scrubbed += `${text.slice(copied, start)}[secret ${name}]`;
    copied = Math.max(copied, end);
  }
  return scrubbed + text.slice(copied);
}

/** Returns what JSON would hold of a value, scrubbed. It throws as JSON.stringify does. */
export function scrubJson(value: unknown): unknown {
  const json: string | undefined = JSON.stringify(value);
  if (json === undefined) return undefined;
  return JSON.parse(json, (_key, member: unknown) => {
    if (typeof member === "string") return scrub(member);
    if (typeof member === "number") return find(`${member}`).length > 0 ? scrub(`${member}`) : member;
    if (typeof member !== "object" || member === null || Array.isArray(member)) return member;
    return Object.fromEntries(Object.entries(member).map(([key, inner]) => [scrub(key), inner]));
  });
}
