// Sort keys in Unicode's root order. A key is a string that orders with < as its text does in the collation:
// the letters' weights, then the accents', then those of case and variant.

import { ignored, lastPunctuation, letters, marks, spellings } from "./data/collation.ts";
import { memoized } from "./texts.ts";
import { caseAndVariant, variantOf } from "./variants.ts";

export interface Collation {
  sensitivity: "base" | "accent" | "case" | "variant";
  ignorePunctuation: boolean;
  numeric: boolean;
  caseFirst: "upper" | "lower" | "false";
}

interface Element {
  /** 0 for an accent. */
  letter: number;
  accent: number;
  upper: boolean;
  /** 0 for a plain character, and more for a ligature, a wide form and the like. */
  variant: number;
}

/** The weight of a character that the tables lack. Its code point follows it in a key. */
const unknownWeight = 0xffff;
export const unknownMark = String.fromCharCode(unknownWeight);
const noAccent = 2;
/** The variant of the final sigma, which comes after its capital. */
const finalForm = 24;
const notAscii = /[^\0-\x7f]/;
const runWidth = 11;
const ignoredPattern = new RegExp(ignored, "u");

/** Searches packed runs: a first code point, a length and a first rank, in base 36. */
function rankIn(runs: string, character: string): number | undefined {
  const point = character.codePointAt(0) as number;
  const read = (run: number, start: number, end: number): number => parseInt(runs.slice(run * runWidth + start, run * runWidth + end), 36);
  for (let low = 0, high = runs.length / runWidth; low < high; ) {
    const middle = (low + high) >> 1;
    const offset = point - read(middle, 0, 4);
    if (offset < 0) high = middle;
    else if (offset >= read(middle, 4, 7)) low = middle + 1;
    else return read(middle, 7, 11) + offset;
  }
  return undefined;
}

const digitWeights = Array.from("0123456789", (digit) => rankIn(letters, digit) as number);
const lastPunctuationWeight = rankIn(letters, lastPunctuation) as number;

function spellingOf(character: string): string | undefined {
  const start = spellings.indexOf(`\n${character}`);
  return start < 0 ? undefined : spellings.slice(start + 1 + character.length, start + 12).split("\n")[0];
}

function spell(text: string, change: (element: Element) => Partial<Element>): Element[] {
  return [...text].flatMap(elementsOf).map((element) => ({ ...element, ...change(element) }));
}

function elementsOf(character: string): Element[] {
  const letter = rankIn(letters, character);
  if (letter) return [{ letter, accent: noAccent, upper: character !== character.toLowerCase(), variant: 0 }];
  const accent = rankIn(marks, character);
  if (accent) return [{ letter: 0, accent, upper: false, variant: 0 }];
  if (ignoredPattern.test(character)) return [];

  const point = character.codePointAt(0) as number;
  const lower = character.toLowerCase();
  const spelling = spellingOf(character);
  if (spelling) {
    // A stroke, as in "ø", is only an accent. Any other spelling is a variant, but for the digits of other scripts.
    const variant = /^\p{Nd}$/u.test(character) || /^.\p{M}+$/u.test(spelling) ? 0 : 1;
    return spell(spelling, (element) => ({ variant, upper: element.letter > 0 && lower !== character }));
  }
  if (character.normalize("NFD") !== character) return spell(character.normalize("NFD"), () => ({}));
  if (character.normalize("NFKD") !== character) return spell(character.normalize("NFKD"), ({ variant }) => ({ variant: variant + variantOf(character) }));
  if (lower !== character) return spell(lower, (element) => ({ upper: element.letter > 0 }));
  if (/[ァ-ヶ]/.test(character)) return spell(String.fromCharCode(point - 0x60), ({ variant }) => ({ variant: variant + 2 }));
  return [unknownWeight, 1 + (point >> 15), 1 + (point & 0x7fff)].map((weight) => ({ letter: weight, accent: noAccent, upper: false, variant: 0 }));
}

/** A character's share of each level of a key. */
interface Piece {
  letters: string;
  accents: string;
  cases: string;
  /** Its value, if it is a digit and numbers sort by value. */
  digit?: number;
}

const unit = String.fromCharCode;

function pieceOf(character: string, { sensitivity, ignorePunctuation, numeric, caseFirst }: Collation): Piece {
  const elements = elementsOf(character);
  const piece: Piece = { letters: "", accents: "", cases: "" };
  if (numeric && /\p{Nd}/u.test(character) && elements.length === 1) return { ...piece, digit: digitWeights.indexOf(elements[0].letter) };
  let skipping = false;
  for (const { letter, accent, upper, variant } of elements) {
    if (letter) skipping = ignorePunctuation && letter <= lastPunctuationWeight && elements[0].letter !== unknownWeight;
    if (skipping) continue;
    if (letter) piece.letters += unit(letter);
    if (sensitivity === "accent" || sensitivity === "variant") piece.accents += unit(accent);
    const caseWeight = upper === (caseFirst === "upper") ? 1 : 64;
    if (sensitivity === "variant") piece.cases += unit((caseFirst === "false" ? 1 : caseWeight) + caseAndVariant(upper, character === "ς" ? finalForm : variant));
    else if (sensitivity === "case" && letter) piece.cases += unit(caseWeight);
  }
  return piece;
}

/** Gives the function that makes keys for a collation. */
export function sortKeys(collation: Collation): (text: string) => string {
  const pieceFor = memoized(10_000, (character) => pieceOf(character, collation));
  const zero = pieceOf("0", { ...collation, numeric: false });
  return (text) => {
    let characters: string | string[] = text;
    // Thai and Lao write some vowels before the consonant that they sort after.
    if (notAscii.test(text)) characters = [...text.normalize("NFC").replace(/([เ-ไເ-ໄ])([ก-ฮກ-ຮ])/g, "$2$1")];
    let letterKey = "", accentKey = "", caseKey = "";
    for (let at = 0; at < characters.length; at++) {
      let piece = pieceFor(characters[at]);
      if (piece.digit !== undefined) {
        let digits = `${piece.digit || ""}`;
        for (let next; at + 1 < characters.length && (next = pieceFor(characters[at + 1]).digit) !== undefined; at++) {
          if (digits || next) digits += next;
        }
        piece = { ...zero, letters: zero.letters + unit(1 + digits.length) + digits };
      }
      letterKey += piece.letters;
      accentKey += piece.accents;
      caseKey += piece.cases;
    }
    return [letterKey, accentKey, caseKey].join("\0");
  };
}

/** Gives the character outside the tables on which the order of two different keys rests, if there is one. */
export function undecidedCharacter(a: string, b: string): string | undefined {
  let at = 0;
  while (a[at] === b[at]) at++;
  for (const [key, other] of [[a, b], [b, a]]) {
    const start = key.lastIndexOf(unknownMark, at);
    // All that the tables lack sorts after the Latin letters, and after the end of a text.
    const decided = start === at && !(other.charCodeAt(at) > (rankIn(letters, "z") as number));
    if (start >= 0 && start > at - 3 && !decided) return String.fromCodePoint(((key.charCodeAt(start + 1) - 1) << 15) + key.charCodeAt(start + 2) - 1);
  }
  return undefined;
}
