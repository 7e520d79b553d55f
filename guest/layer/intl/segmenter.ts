// Splits text into the characters that a reader sees (UAX #29), by the engine's Unicode properties.

import { choice, type Options, toOptions, unsupported } from "./options.ts";
import { firstTag, getCanonicalLocales } from "./tags.ts";

interface Segment {
  segment: string;
  index: number;
  input: string;
}

const prepend = String.raw`[\u0600-\u0605\u06dd\u070f\u0890\u0891\u08e2\u0d4e\u{110bd}\u{110cd}]`;
const extend = String.raw`[\p{Grapheme_Extend}\p{Emoji_Modifier}]`;
const control = String.raw`(?!${extend}|\u200d|${prepend})[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]`;
const [lead, vowel, tail] = [String.raw`[\u1100-\u115f\ua960-\ua97c]`, String.raw`[\u1160-\u11a7\ud7b0-\ud7c6]`, String.raw`[\u11a8-\u11ff\ud7cb-\ud7fb]`];
/** The syllables that end in a vowel: every 28th. */
const open = `[${Array.from({ length: 399 }, (_, index) => String.fromCharCode(0xac00 + index * 28)).join("")}]`;
const hangul = String.raw`${lead}*(?:${open}${vowel}*|[\uac00-\ud7a3]|${vowel}+)${tail}*|${lead}+|${tail}+`;
const emoji = String.raw`\p{Extended_Pictographic}(?:${extend}*\u200d\p{Extended_Pictographic})*`;
const consonant = String.raw`[\u0915-\u0939\u0958-\u095f\u0978-\u097f\u0995-\u09b9\u09dc-\u09df\u09f0\u09f1\u0a95-\u0ab9\u0b15-\u0b39\u0b5c-\u0b5f\u0c15-\u0c39\u0d15-\u0d3a\u1000-\u102a\u1780-\u17b3]`;
const joining = String.raw`(?:(?!\u200c)${extend}|\u200d)*`;
const conjunct = String.raw`${consonant}(?:(?=${joining}[\u094d\u09cd\u0acd\u0b4d\u0c4d\u0d4d\u1039\u17d2])${joining}${consonant})+`;
const spacingMark = String.raw`(?![\u102b\u102c\u1038\u1062-\u1064\u1067-\u106d\u1083\u1087-\u108c\u108f\u109a-\u109c])[\p{Mc}\u0e33\u0eb3]`;
const grapheme = new RegExp(
  String.raw`\r\n|${control}|${prepend}*(?:${hangul}|\p{Regional_Indicator}{2}|${emoji}|${conjunct}|(?!${control})[^])(?:${extend}|\u200d|${spacingMark})*`,
  "gu",
);

function* segments(input: string): Generator<Segment> {
  for (const match of input.matchAll(grapheme)) yield { segment: match[0], index: match.index, input };
}

export class Segmenter {
  readonly #locale: string;

  constructor(locales?: unknown, options?: unknown) {
    this.#locale = firstTag(locales).baseName;
    const granularity = choice(toOptions(options), "granularity", ["grapheme", "word", "sentence"]) ?? "grapheme";
    if (granularity !== "grapheme") throw unsupported("Segmenter", `the granularity "${granularity}"`);
  }

  static supportedLocalesOf(locales: unknown): string[] {
    return getCanonicalLocales(locales);
  }

  segment(text: unknown): Iterable<Segment> & { containing(index?: number): Segment | undefined } {
    const input = `${text}`;
    return {
      [Symbol.iterator]: () => segments(input),
      containing(index = 0) {
        for (const found of segments(input)) if (index >= found.index && index < found.index + found.segment.length) return found;
        return undefined;
      },
    };
  }

  resolvedOptions(): Options {
    return { locale: this.#locale, granularity: "grapheme" };
  }
}
