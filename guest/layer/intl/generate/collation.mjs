// The root order of Unicode's collation, which English uses. ../sort-key.ts reads it.

const [base, accent, full] = ["base", "accent", "variant"].map((sensitivity) => new Intl.Collator("en", { sensitivity }).compare);
const punctuationless = new Intl.Collator("en", { ignorePunctuation: true }).compare;
const code = (character) => character.codePointAt(0);
/** Keeps characters from forming a contraction. */
const apart = (text) => [...text].join("\u034f");

function* characters() {
  for (const [first, last] of [[0, 0x33ff], [0x4dc0, 0xabff], [0xd7b0, 0xd7ff], [0xf900, 0xfffd], [0x1d400, 0x1d7ff], [0x1f000, 0x1fbff], [0xe0000, 0xe01ef]]) {
    for (let point = first; point <= last; point++) {
      if (/\p{Assigned}/u.test(String.fromCodePoint(point))) yield String.fromCodePoint(point);
    }
  }
}

/** Numbers sorted characters, giving equal ones the same number. */
function ranked(sorted, compare, first) {
  let rank = first - 1;
  return sorted.map((character, index) => [character, index > 0 && compare(sorted[index - 1], character) === 0 ? rank : ++rank]);
}

/** Packs runs of consecutive characters with consecutive ranks: four digits of base 36 for the first, three for the length, and three and one for the rank. */
function runs(ranks) {
  const found = [];
  for (const [character, rank] of ranks.sort(([a], [b]) => code(a) - code(b))) {
    const last = found.at(-1);
    if (last && last.start + last.length === code(character) && last.rank + last.length === rank) last.length++;
    else found.push({ start: code(character), length: 1, rank });
  }
  const digits = (number, count) => number.toString(36).padStart(count, "0");
  return found.map(({ start, length, rank }) => digits(start, 4) + digits(length, 3) + digits(rank, 4)).join("");
}

/** Gives the several ASCII letters or digits that a character sorts as, such as "ae" for "æ", if there are any. */
function inAscii(character) {
  const alphabet = [..."0123456789abcdefghijklmnopqrstuvwxyz"];
  const longest = 8;
  let text = "";
  while (text.length < longest && base(text, character) < 0) {
    const next = alphabet.findLast((letter) => base(text + letter, character) <= 0);
    if (!next) break;
    text += next;
  }
  return text.length > 1 && base(text, character) === 0 ? text : undefined;
}

export function collation() {
  const [ignored, marks, letters] = [[], [], []];
  for (const character of characters()) {
    const hiragana = (katakana) => String.fromCharCode(code(katakana) - 0x60);
    const simpler = character.normalize("NFKD").toLowerCase().replace(/[ァ-ヶ]/g, hiragana);
    if (simpler !== character && accent(character, apart(simpler)) === 0) continue;
    (accent(character, "") === 0 ? ignored : base(character, "") === 0 ? marks : letters).push(character);
  }
  marks.sort(full);
  letters.sort(full);

  const spellings = {};
  const distinct = [];
  const distinctMarks = marks.filter((mark, index) => index === 0 || accent(marks[index - 1], mark) !== 0);
  const byNearestMark = new Map();
  for (const letter of letters) {
    const previous = distinct.at(-1);
    const same = inAscii(letter) ?? (previous && base(previous, letter) === 0 ? previous : undefined);
    if (same === undefined) distinct.push(letter);
    else if (accent(same, letter) === 0) spellings[letter] = same;
    else {
      const [first, ...rest] = same;
      const withMark = (mark) => first + mark + rest.join("");
      const nearest = marks.findLast((mark) => accent(apart(withMark(mark)), letter) <= 0) ?? marks[0];
      // Those that share their nearest mark, as the curly quotes do, are told apart by a second one.
      const sharing = byNearestMark.get(withMark(nearest)) ?? [];
      if (!sharing.some((other) => accent(other, letter) === 0)) byNearestMark.set(withMark(nearest), [...sharing, letter]);
      const place = byNearestMark.get(withMark(nearest)).length - 1;
      spellings[letter] = withMark(place > 0 ? nearest + distinctMarks[place - 1] : nearest);
    }
  }
  const letterRanks = ranked(distinct, base, 0x100);
  const lastPunctuation = letterRanks.findLast(([letter]) => punctuationless(letter, "") === 0)[0];
  const escaped = (character) => `\\u{${code(character).toString(16)}}`;
  const ranges = ignored.filter((character) => !ignored.includes(String.fromCodePoint(code(character) + 1))).map((last) => {
    let first = code(last);
    while (first > 0 && ignored.includes(String.fromCodePoint(first - 1))) first--;
    return `${escaped(String.fromCodePoint(first))}-${escaped(last)}`;
  });
  return {
    ignored: `[${ranges.join("")}]`,
    letters: runs(letterRanks),
    marks: runs(ranked(marks, accent, 3)),
    spellings: Object.entries(spellings).map(([letter, spelling]) => `\n${letter}${spelling}`).join(""),
    lastPunctuation,
  };
}
