// International domain names (UTS #46). The standard's mapping table is larger than all of these
// globals together, so the mapping is derived from the engine's Unicode data, as the table itself is.

import { fromPunycode, toPunycode } from "./punycode.ts";

/** Gives the lower-case ASCII form of domain, or null if it has none. */
export function domainToAscii(domain: string): string | null {
  // As in the URL Standard, an ASCII domain is not checked, even if a label starts with "xn--".
  if (isAscii(domain)) return domain.toLowerCase();
  const labels = fold(domain).split(".").map(labelToAscii);
  return labels.includes(null) ? null : labels.join(".");
}

function fold(text: string): string {
  return Array.from(text, foldCharacter).join("").normalize("NFC");
}

function foldCharacter(character: string): string {
  if (character === "。" || character === "｡" || character === "．") return ".";
  // Sharp s, final sigma and the joiners are kept on purpose; direction marks are kept to be refused.
  if (/[ßς\p{Join_Control}\p{Bidi_Control}]/u.test(character)) return character;
  if (/\p{Default_Ignorable_Code_Point}/u.test(character)) return "";
  if (!/\p{Changes_When_NFKC_Casefolded}/u.test(character)) return character;
  if (/\p{Script=Cherokee}/u.test(character)) return character.toUpperCase();
  // Going through the upper case stands in for case folding, which JavaScript does not expose.
  const folded = character.normalize("NFKC").toUpperCase().toLowerCase().normalize("NFKC");
  // A character that expands to a dot, such as an ellipsis, is not allowed to split a label.
  return folded.includes(".") ? "\ufffd" : folded;
}

function labelToAscii(label: string): string | null {
  const encoded = label.startsWith("xn--");
  if (isAscii(label) && !encoded) return label;
  if (!encoded) return isValidLabel(label) ? `xn--${toPunycode(label)}` : null;
  const decoded = isAscii(label) ? fromPunycode(label.slice(4)) : null;
  return decoded && !isAscii(decoded) && fold(decoded) === decoded && isValidLabel(decoded) ? label : null;
}

function isAscii(text: string): boolean {
  return !/[^\0-\x7f]/.test(text);
}

function isValidLabel(label: string): boolean {
  const forbidden = /^\p{Mark}|[\ufffc\ufffd]|(?!\p{Join_Control})[\p{Other}\p{Separator}]/u;
  // Joiners belong after a virama or within Arabic script; this accepts them after any mark.
  const strayJoiner = /(?<!\p{Mark})\u200d|(?<![\p{Mark}\p{Script=Arabic}])\u200c/u;
  return !forbidden.test(label) && !strayJoiner.test(label);
}
