// Deep data from outside. Each line is a name, and then "ok" or the error.
import { below, pick, text } from "../../../../../guest/web/testdata/harness.js";

const nested = (depth, open = "[", close = "]", core = "1") => open.repeat(depth) + core + close.repeat(depth);

function deepArray(depth) {
  let array = [];
  for (let level = 1; level < depth; level++) array = [array];
  return array;
}

function attempt(name, action) {
  try {
    action();
    console.log(`${name}: ok`);
  } catch (error) {
    console.log(`${name}: ${error}`);
  }
}

/** Returns JSON of exactly that depth, whose strings are full of brackets, quotes and backslashes. */
function disguised(depth) {
  const noise = () => JSON.stringify(text(12, ["]", "}", "[", "{", '"', "\\", "é", ",", ":"]));
  let json = noise();
  for (let level = 0; level < depth; level++) json = pick([`[${noise()},${json}]`, `{${noise()}:${json}}`, `[ ${json} ]`]);
  return json;
}

function countsOnlyRealBrackets() {
  for (let round = 0; round < 40; round++) {
    const depth = 299 + below(4);
    let refused = false;
    try {
      // The spaces move the place where the guard cuts the text into slices.
      JSON.parse(" ".repeat(30_000 + below(2000)) + disguised(depth));
    } catch (error) {
      refused = error instanceof RangeError;
    }
    if (refused !== depth > 300) throw new Error(`wrong at ${depth} levels`);
  }
}

function useAtTheLimit() {
  const value = JSON.parse(nested(300), (_, item) => item);
  const walk = (item) => (Array.isArray(item) ? item.map(walk) : item);
  return [JSON.stringify(walk(value), null, 1), structuredClone(value), value.flat(Infinity), `${value}`, new RegExp(nested(300, "(?:", ")")).test("1")];
}

export function finish() {
  attempt("at the limit", useAtTheLimit);
  attempt("wide", () => JSON.parse(`[${"[{}],".repeat(5000)}1]`));
  attempt("disguised", countsOnlyRealBrackets);
  attempt("arrays", () => JSON.parse(nested(50_000)));
  attempt("long strings", () => JSON.parse(JSON.stringify(["[".repeat(100_000), '\\"{'.repeat(30_000), "\\".repeat(50_001), "{".repeat(400)])));
  attempt("objects", () => JSON.parse(nested(50_000, '{"a":', "}"), (_, item) => item));
  attempt("unclosed", () => JSON.parse({ toString: () => "[".repeat(50_000) }));
  attempt("stringify at the limit", () => JSON.stringify(deepArray(2000)));
  for (const replacer of [undefined, (_, item) => item, ["a"]]) attempt("stringify", () => JSON.stringify(deepArray(50_000), replacer));
  attempt("flat", () => deepArray(50_000).flat(Infinity));
  attempt("join", () => deepArray(50_000).join());
  const pattern = nested(10_000, "(?:", ")");
  for (const use of [RegExp, (source) => "".match(source), (source) => "".search([source]), (source) => "".matchAll(source), (source) => /a/.compile(source)]) {
    attempt("pattern", () => use(pattern));
  }
  attempt("classes", () => new RegExp(nested(10_000), "v"));
}
