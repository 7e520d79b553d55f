import { characters, check, checkMany, pick, several, text } from "./harness.js";

function parse(init) {
  const params = new URLSearchParams(init);
  return [[...params], params.size, params.toString()];
}

/** Applies steps to a URL's parameters, or to the URL, which must stay in step with each other. */
function edit(steps) {
  const url = new URL("https://example.com/?b=1&a=%7e&b=3#top");
  const params = url.searchParams;
  return steps.map(([name, ...args]) => {
    const answer = name in params ? params[name](...args) : (url[name] = `https://other/?${args.join("=")}`);
    return [answer, url[pick(["href", "href", "search", "hash"])], [...params]];
  });
}

for (const init of [undefined, "", "?", "??a", "=", "a==b", "&&a&", "%EF%BB%BFa", "%FF%C3", "%C0%80", "%ED%A0%80", "%F4%90%80%80", "%F0%9F%98%80", 5, { a: 1, b: [2, 3], c: null }, [["a", "b"]], [["a"]], ["ab"], [[1, 2, 3]]]) {
  check(parse, init);
}
check(() => parse(new Map([["a", "b"]])));
check(() => parse(new URLSearchParams("a=1&a=2")));
checkMany(300, parse, () => [text(10, ["a", "=", "&", "+", "%", "%2", "%20", "%2B", "%C3", "%a9", "%F0%9F", "?", "~", "*", "'"])]);
checkMany(100, parse, () => [text(8, [...characters, "=", "&"])]);
checkMany(100, parse, () => [several(3, () => [text(3, characters), text(3, [..."!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~\n"])])]);

const word = () => pick(["a", "b", "1", "3", "", "é &", "😀", "\uffff"]);
const step = () =>
  pick([["append", word(), word()], ["set", word(), word()], ["delete", word()], ["delete", word(), word()], ["sort"], ["get", word()],
    ["getAll", word()], ["has", word()], ["has", word(), word()], ["search", word(), word()], ["href", word(), word()]]);
checkMany(150, edit, () => [several(6, step)]);

check(function deleteWhileIterating() {
  const params = new URLSearchParams("a=1&b=2&c=3&d=4");
  for (const name of params.keys()) params.delete(name);
  const seen = [];
  params.forEach((value, name, self) => seen.push(value, name, self === params));
  return [seen, [...params.values()]];
});
