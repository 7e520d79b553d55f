import { Buffer as Imported, isAscii, isUtf8 } from "node:buffer";
import path from "node:path";
import querystring from "node:querystring";
import { StringDecoder } from "node:string_decoder";
import url from "node:url";
import { below, check, checkMany, pick, several, text } from "../harness.js";

const somePath = () => text(5, ["/", "/", "a", "b.c", ".d", "..", ".", "\\"]);
const paths = (a, b) => [path.join(a, b), path.normalize(a), path.dirname(a), path.basename(a), path.extname(a), path.resolve("/", a, b), path.relative(`/${a}`, `/${b}`)];
checkMany(150, paths, () => [somePath(), somePath()]);
check(() => [path.parse("/a/b.tar.gz"), path.format({ dir: "a", name: "b", ext: "c" }), path.posix.sep]);
check(() => path.join(1));

const query = (source) => [querystring.parse(source), querystring.stringify(querystring.parse(source)), querystring.unescape(source)];
checkMany(80, query, () => [text(6, ["a", "b", "=", "&", "+", "%20", "%C3%A9", "%", "é"])]);

// url.parse warns that it is deprecated, as it does in newer versions of Node.
console.warn = () => {};
for (const address of ["https://u:p@Example.com:8080/a/../b?c=d&c=e#f", "/only/path?x", "mailto:a@b.c"]) {
  check(() => [Object.entries(url.parse(address, true)).sort(), url.format(url.parse(address)), url.resolve("http://a/b/c", address)]);
}
check(() => url.format({ protocol: "https", host: "a", pathname: "b", query: { c: [1, 2] } }));
check(() => [url.fileURLToPath("file:///a/b%20c"), url.pathToFileURL("/a/b c#").href, url.domainToASCII("München.de"), url.domainToUnicode("xn--mnchen-3ya.de")]);
check(() => [url.format(new URL("https://u:p@a/b?c#d"), { auth: false, fragment: false }), url.URL === URL, Imported === Buffer]);

function decode(encoding, source, cut) {
  const decoder = new StringDecoder(encoding);
  const encoded = new Uint8Array(Buffer.from(source));
  return [decoder.write(encoded.subarray(0, cut)), decoder.end(encoded.subarray(cut))];
}
checkMany(60, decode, () => [pick(["utf8", "base64", "hex", "latin1"]), text(4, ["a", "é", "語", "😀"]), below(6)]);
checkMany(30, (list) => [isUtf8(Buffer.from(list)), isAscii(Buffer.from(list))], () => [several(3, () => pick([0x61, 0xc3, 0xa9, 0xed]))]);
check(() => ["from", "alloc", "isBuffer"].every((name) => Object.keys(Buffer).includes(name)));
