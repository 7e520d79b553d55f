import { below, bytes, characters, check, checkMany, pick, several, text } from "./harness.js";

const encode = (input) => new TextEncoder().encode(input);
const decode = (label, options, input) => new TextDecoder(label, options).decode(Uint8Array.from(input));
const encodingOf = (label) => new TextDecoder(label).encoding;

function encodeInto(input, size) {
  const destination = new Uint8Array(size);
  const { read, written } = new TextEncoder().encodeInto(input, destination);
  return [read, written, destination];
}

function decodeStream(label, chunks) {
  const decoder = new TextDecoder(label);
  const once = () => chunks.map((chunk) => decoder.decode(Uint8Array.from(chunk), { stream: true })).join("") + decoder.decode();
  return [once(), once()];
}

for (const input of [undefined, null, 12, ""]) check(encode, input);
for (const label of [undefined, " UTF8\n", "utf-16", "UTF-16BE", "latin1", "ascii", "iso-8859-1", "nope", "", null]) check(encodingOf, label);
checkMany(200, encode, () => [text(6, characters)]);
checkMany(200, encodeInto, () => [text(6, characters), below(12)]);

const utf8 = [[0], [0x41], [0x80], [0x8f], [0x90], [0x9f], [0xa0], [0xbf], [0xc0], [0xc2], [0xe0], [0xed], [0xf0], [0xf4], [0xf5], [0xff],
  [0xef, 0xbf, 0xbd], [0xed, 0xa0, 0xbd, 0xed, 0xb8, 0x80], [0xf0, 0x9f, 0x98, 0x80], [0xe8, 0xaa, 0x9e], [0xed, 0x95, 0x9c]];
const utf16 = [[0x41, 0], [0, 0x41], [0x3d, 0xd8], [0, 0xde], [0xd8, 0x3d], [0xde, 0], [0x3d, 0xd8, 0, 0xde]];
const samples = { "utf-8": [[0xef, 0xbb, 0xbf], utf8], "utf-16le": [[0xff, 0xfe], utf16], "utf-16be": [[0xfe, 0xff], utf16] };
for (const [label, [mark, pieces]] of Object.entries(samples)) {
  const input = () => [pick([[], mark]), ...several(5, () => pick(pieces)), pick([[], [], [0x41]])].flat();
  checkMany(400, decode, () => [label, { fatal: below(4) === 0, ignoreBOM: below(2) === 0 }, input()]);
  checkMany(200, decodeStream, () => {
    const whole = input();
    const chunks = [];
    while (whole.length) chunks.push(whole.splice(0, below(4)));
    return [label, chunks];
  });
}
checkMany(4, decode, () => ["utf-8", {}, Array.from({ length: 2000 }, () => pick(utf8)).flat()]);
// Some versions of Node misread 0x80 to 0x9F, so those have fixed answers in the Go test.
check(decode, "latin1", {}, [0, 0x41, 0x7f, 0xa0, 0xe9, 0xff]);

const hello = encode("hello");
check(() => [hello.buffer, hello.subarray(1, 3), new DataView(hello.buffer, 2), undefined].map((view) => new TextDecoder().decode(view)));
check(() => new TextDecoder().decode("text"));
check(() => new TextDecoder().decode(encode("é語😀".repeat(30000))) === "é語😀".repeat(30000));
check(() => ["", "a"].map((start) => new TextDecoder().decode(encode(`${start}${"😀".repeat(5000)}\ud83d`)) === `${start}${"😀".repeat(5000)}\ufffd`));
check(() => new TextDecoder("utf-16le").decode(new Uint16Array(100000).fill(0x8a9e)) === "語".repeat(100000));

const fromBase64 = (input) => atob(input);
const toBase64 = (input) => btoa(input);
checkMany(200, fromBase64, () => [text(6, ["QUJD", "QQ", "Q", "+/", " ", "\n"]) + pick(["", "", "=", "==", "-", "é"])]);
checkMany(100, toBase64, () => [String.fromCharCode(...bytes(below(8))) + pick(["", "", "", "語"])]);

// Long text takes another way if it is ASCII, and only its end shows that these are not.
function inLongText(last) {
  const long = "ab~\0".repeat(400) + last;
  const latin1 = Buffer.from(long, "latin1");
  return [latin1.subarray(-6), latin1.length, latin1.toString("latin1").slice(-6), btoa(long).slice(-12), atob(btoa(long)) === long];
}
for (const last of ["", "\x7f", "\x80", "ÿ", "Ã©", "ï¿½", "%u", "é%u", "Ā", "\ud83d"]) check(inLongText, last);
check(() => Buffer.from("a".repeat(2000) + "Ā語\ud83d", "latin1").subarray(-4));
