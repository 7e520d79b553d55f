// Left to fixed_test.go, because Node's versions differ: "^" and "|" in a path, a space at the end of
// an opaque path, and, outside the special schemes, a last ".." at the root and a first host with a port.

import { below, check, checkMany, pick, several, text } from "./harness.js";

const parts = ["href", "origin", "protocol", "username", "password", "host", "hostname", "port", "pathname", "search", "hash"];
const describe = (url) => parts.map((part) => url[part]);
const parse = (input, base) => describe(new URL(input, base));
const host = (name) => new URL(`http://${name}/`).host;

function set(href, part, value) {
  const url = new URL(href);
  url[part] = value;
  return describe(url);
}

const bases = [
  "https://user:pw@example.com:8443/a/b/c?q=1#top", "http://example.com", "file:///C:/docs/a.txt", "file://server/share/a",
  "file:///tmp/a", "git://example.com/a/b?q", "ws://[::1]:443/",
];
const hostless = ["app:/a/b", "app://"];
const inputs = [
  "", " ", ".", "../", "../../../../x", "./", "/", "//", "///", "//other", "?", "#", "?a b'\"<>", "#a b`<>#", "a/./b/../c", "%2e%2E/x", "\\x", "\\\\x\\y",
  "http:", "http:x", "http:/x", "https:x", "HTTPS://EXAMPLE.com:443", "http://a:80", "http://a:0080", "http://a:65536", "http://a:", "http://a:1x",
  "http://@a", "http://:@a", "http://u@", "http://a@b:c@d:e@f", "http://é:ü@a", "http://:80", " \thttp://a\n/b\r\0 ", "http:////a//b", "http://a\\b",
  "file:", "file:x", "file:/x", "file://localhost/x", "file://C:/x", "file:///C|/../x", "C|/x", "/D:/x", "file://a:1/", "file:////x",
  "mailto:a@b.c?subject=é", "data:text/plain,a b#c", "blob:https://a.com:443/id", "blob:ftp://a/", "app://é/é", "app://a b", "app://:1", "app:/.//x",
  "app:/a/..//x", "app://h?q'", "urn:a:b", "1a:b", "a+b.c-d:e", "/😀\ud83d?😀\ud83d#😀\ud83d", "/%zz%41{}`", "?\u2028#\u2028",
];
const hosts = [
  "127.1", "0x7f.0.0.1", "0177.0.0.1", "2130706433", "4294967295", "4294967296", "1.2.3.4.", "1.2.3.4..", "1.2.3.4.5", "1.256.3", "1.2.65535", "09", "0x",
  "a.1", "a.0x1g", "1..2", "[::]", "[::1]", "[1::]", "[1:0:0:2:0:0:0:3]", "[1:0:0:2:0:0:3:4]", "[0:1:0:1:0:1:0:1]", "[::FFFF:1.2.3.4]", "[::1.2.3]",
  "[::01.2.3.4]", "[1:2:3:4:5:6:7::]", "[1:2:3:4:5:6:7:8::]", "[:1]", "[1:::2]", "[::1", "[]", "[::1]x", "[12345::]", "[::1%25eth0]", "bücher.example",
  "BÜCHER.example", "bu\u0308cher", "faß.de", "βόλος.gr", "ΒΌΛΟΣ", "例え。テスト", "ＥＸＡＭＰＬＥ．com", "１２７.０.０.１", "пример.РФ", "مثال.إختبار", "😀.example",
  "☃\ufe0f.net", "a\u00adb", "\u00ad", "İ.com", "ı.com", "ﬁ.com", "™.com", "a…b", "a\u00a0b", "a\u200db", "a\u202eb", "\u0301a", "a\ufffd", "%C3%A9.fr", "%ff", "%41",
  "a%2Fb", "xn--bcher-kva.example", "XN--BCHER-KVA", "é.xn--", "é.xn--a", "xn--é", "é.xn--99999999999", "a_b", "a*b", "a<b", "a^b", ".", "a..b", "한국.kr", "ᏣᎳꭹ", "क्\u200dष",
];

for (const base of [undefined, ...bases, ...hostless]) for (const input of inputs) check(parse, input, base);
for (const input of ["#x", "x", "", "?x", "//x", "http://x"]) check(parse, input, "mailto:a@b?q");
for (const name of hosts) check(host, name);
for (let code = 0; code < 128; code++) {
  const c = String.fromCharCode(code);
  check(host, `a${c}b`);
  check(parse, `app://a${c}b@h/?a${c}b#a${c}b`);
  if (!"^|".includes(c)) check(parse, `http://h/a${c}b`);
}

const pieces = ["/", "/", "//", "\\", ".x", "../", "./", "%2e/", "?", "#", "@", ":", "a", "B", "é", "8", "%", "\t", "[::1]", "x.y"];
const schemes = ["", "", "http:", "https://", "file:", "app://", "app:/"];
checkMany(1200, parse, () => [pick(schemes) + text(7, pieces), pick([...bases, ...hostless])]);
checkMany(200, host, () => [several(5, () => pick(["0", "1", "255", "256", "0x10", "010", "08", "65536", ""])).join(".")]);
checkMany(300, host, () => [`[${Array.from({ length: 5 + below(4) }, () => pick(["0", "0", "0", "00a", "FFFF", "", "1.2.3.4"])).join(":")}]`]);
checkMany(200, host, () => [text(12, ["a", "Z", "-", ".", "é", "Ü", "ß", "語", "я", "Ж", "😀", "ｑ"])]);

const values = {
  href: ["https://new/?a=1", "nope"],
  protocol: ["http", "WSS:x", "file", "other", "1x", "", "h t"],
  username: ["", "a:b@é"],
  password: ["", "p/w %"],
  host: ["new", "new:443", "new:81x", "new:", "NEW/x", "[::2]:1", "a b", "é", "localhost"],
  hostname: ["new", "new?x", "0x1", "[::2]", "a@b"],
  port: ["", "443", "80", "8080x", "65536", 0, "\t9"],
  pathname: ["x", "/a/../b", "a?b#c", "\\é", "/"],
  search: ["", "?", "??a", "a b#'é"],
  hash: ["", "#", "##a", "a\n b"],
};
for (const href of [...bases, "mailto:a@b"]) {
  for (const [part, list] of Object.entries(values)) for (const value of list) check(set, href, part, value);
}

for (const href of hostless) {
  for (const part of ["hostname", "username", "port", "pathname"]) for (const value of values[part]) check(set, href, part, value);
}
for (const input of ["..", "a/..", "../../../..", "%2E."]) check(parse, input, bases[0]);

check(() => [URL.canParse("a"), URL.canParse("a", "http://b"), URL.canParse("http://a", "nope")]);
check(() => [JSON.stringify(new URL("a", new URL("http://b"))), `${new URL("http://b")}`, Object.prototype.toString.call(new URL("a:b"))]);
check(() => new URL());
