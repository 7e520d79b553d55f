// The encodings that need tables. Node's tables are ICU's, so the cases keep to where those agree with the standard.
import { below, check, checkMany, pick, several } from "./harness.js";

const decode = (label, options, input) => new TextDecoder(label, options).decode(Uint8Array.from(input));
const encodingOf = (label) => new TextDecoder(label).encoding;
const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

function decodeStream(label, fatal, chunks) {
  const decoder = new TextDecoder(label, { fatal });
  const once = () => chunks.map((chunk) => decoder.decode(Uint8Array.from(chunk), { stream: true })).join("") + decoder.decode();
  return [once(), once()];
}

for (const label of [" Latin2\n", "sjis", "GB2312", "ks_c_5601-1987", "cp1251", "tis-620", "iso-8859-9", "replacement", "iso-2022-kr", "utf-7", "constructor"]) {
  check(encodingOf, label);
}

const otherInNode = { "koi8-u": [0xae, 0xbe], "windows-874": [...range(0xdb, 0xde), ...range(0xfc, 0xff)], "windows-1253": [0xaa], "windows-1255": [0xca] };
for (const label of [
  ..."ibm866 iso-8859-8-i koi8-r koi8-u macintosh windows-874 x-mac-cyrillic".split(" "),
  ...[2, 3, 4, 5, 6, 7, 8, 10, 13, 14, 15].map((part) => `iso-8859-${part}`),
  ...[0, 1, 3, 4, 5, 6, 7, 8].map((digit) => `windows-125${digit}`),
]) {
  const all = range(0x20, 0xff).filter((byte) => byte !== 0x7f && !otherInNode[label]?.includes(byte));
  for (const fatal of [false, true]) check(decode, label, { fatal }, all);
}

const between = (first, last) => first + below(last - first + 1);
const pair = (first, last) => () => [between(first, last), between(0xa1, 0xfc)];
const characters = {
  big5: [pair(0xa4, 0xc5), pair(0xc9, 0xf0)],
  "euc-jp": [pair(0xb0, 0xce), () => [0x8e, between(0xa1, 0xdf)], () => [0x8f, ...pair(0xb0, 0xec)()]],
  "euc-kr": [pair(0xb0, 0xc8), pair(0xca, 0xfd)],
  gb18030: [pair(0x81, 0xa0), pair(0xb0, 0xd6), () => [between(0x90, 0xe2), between(0x30, 0x39), between(0x81, 0xfe), between(0x30, 0x39)]],
  gbk: [pair(0x81, 0xa0), pair(0xb0, 0xd6)],
  "iso-2022-jp": [() => [0x1b, 0x24, 0x42, between(0x30, 0x4e), between(0x21, 0x7e), 0x1b, 0x28, 0x42, 0x20]],
  shift_jis: [pair(0x89, 0x9f), () => [between(0xa1, 0xdf)]],
};
for (const [label, makers] of Object.entries(characters)) {
  const text = () => several(8, () => (below(4) ? pick(makers)() : [0x41])).flat();
  // A text may end within a character.
  const input = () => [...text(), ...(below(4) ? [] : makers[0]().slice(0, label === "iso-2022-jp" ? 4 : 1))];
  checkMany(40, decode, () => [label, { fatal: below(2) === 0 }, input()]);
  checkMany(40, decodeStream, () => {
    const whole = input();
    const chunks = [];
    while (whole.length) chunks.push(whole.splice(0, below(4)));
    return [label, below(2) === 0, chunks];
  });
}
check(() => decode("shift_jis", {}, new Uint8Array(new Uint16Array(50000).fill(0xea8c).buffer)) === "語".repeat(50000));
