// The faults of the engine in extism-js 1.7.0, for the stand-in. A fault of matching shows only on the simplest
// patterns that have it. Those of its garbage collector, its `for await` and its stack cannot be shown from a script.
{
  const spoil = (owner, name, make) => Object.defineProperty(owner, name, { value: make(owner[name]) });

  spoil(Array.prototype, "push", (push) => function (...items) {
    if (Array.isArray(this)) for (let index = this.length - 1; index >= 0 && !(index in this); index--) this[index] = "stray memory";
    return push.apply(this, items);
  });
  for (const name of ["sort", "toSorted"]) {
    spoil(Array.prototype, name, (sort) => function (compare) {
      return sort.call(this, typeof compare === "function" ? (a, b) => (Object.is(a, b) ? 0 : compare(a, b)) : compare);
    });
  }
  spoil(Array, "fromAsync", (fromAsync) => async (...args) => {
    const items = await fromAsync.apply(Array, args);
    for (const key of Object.keys(items)) Object.defineProperty(items, key, { enumerable: false });
    return items;
  });
  spoil(BigInt, "asUintN", () => BigInt.asIntN);
  spoil(JSON, "stringify", (stringify) => (value, replacer, space) => stringify(value, replacer, space?.length > 512 ? "stray" : space));

  const refuseHelper = () => () => {
    throw new TypeError("stand-in: the program used the engine's own iterator helper");
  };
  for (const name of "drop every filter find flatMap forEach map reduce some take".split(" ")) spoil(Iterator.prototype, name, refuseHelper);
  spoil(Iterator, "concat", refuseHelper);
  for (const name of ["chunks", "includes", "join", "windows"]) delete Iterator.prototype[name];

  const EngineRegExp = RegExp;
  const { exec } = RegExp.prototype;
  const has = (pattern, text) => exec.call(pattern, text) !== null;
  const construct = (target, [pattern, flags], newTarget = target) => {
    if (typeof pattern === "string" && has(/^\(\?[ims-]+:|^\(\?<(\w+)>.\)\|\(\?<\1>|=Unknown\}/, pattern)) throw new SyntaxError("invalid group");
    return Reflect.construct(target, [pattern, typeof flags === "string" ? flags.replace("v", "") : flags], newTarget);
  };
  globalThis.RegExp = new Proxy(RegExp, { construct, apply: (target, _, args) => construct(target, args) });

  spoil(EngineRegExp.prototype, "exec", () => function (text) {
    const source = this.source;
    if (this.unicode && this.ignoreCase) {
      if (source === "\\p{Lu}" || source === "\\b") return exec.call(new EngineRegExp(source, "u"), text);
      if (source === "[\\W]") return exec.call(/[\Wsk]/i, text);
    }
    if (this.unicode && this.sticky && source === "." && text.codePointAt(this.lastIndex - 1) > 0xffff) return [text[this.lastIndex]];
    const match = exec.call(this, text);
    // A capture stays from an earlier turn of a loop.
    if (match && source.startsWith("(?:(a)|") && has(/^\(\?:\(a\)\|\(?b\)?\)[*+]$/, source) && match[0].includes("a")) match[1] = "a";
    return match;
  });
}
