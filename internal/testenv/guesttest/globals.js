// Gives our engine the primitives of extism-js 1.7.0, with their limits, and spoils every other global that it has.
// Returns a function that makes an export of the program in source.
function standInFor(source) {
  const own = __neuralisEngine;
  delete globalThis.__neuralisEngine;
  delete globalThis.exports;
  let loading = false;

  const text = (value) => {
    if (typeof value !== "string" || !value.isWellFormed()) throw "stand-in: not a well-formed string";
    return value;
  };
  const buffer = (value) => {
    if (!(value instanceof ArrayBuffer)) throw "stand-in: not an ArrayBuffer";
    return new Uint8Array(value);
  };
  const refuseBytes = () => {
    throw "invalid utf-8 sequence";
  };
  Object.assign(globalThis, {
    __consoleWrite(level, line) {
      if (loading) throw new Error("stand-in: the build fails on a line of the log");
      own.log(level, text(line));
    },
    __decodeUtf8BufferToString: (bytes, offset, length, fatal) =>
      own.decodeUtf8(buffer(bytes).subarray(offset, offset + length), fatal ? refuseBytes : undefined),
    __encodeStringToUtf8Buffer: (value) => Array.from(own.encodeUtf8(text(value))),
    // What is drawn at load is the same in every instance of a snapshot.
    __getRandomBytes: (length) => (loading ? new Uint8Array(length).fill(7) : own.randomBytes(length)).buffer,
    __shaDigest: (name, bytes) => own.startSha(name).update(buffer(bytes)).digest().buffer,
    Http: {
      request({ url, method = "GET", headers = {} }, body = "") {
        Object.entries(headers).flat().forEach(text);
        return own.request({ url: text(url), method, headers }, text(typeof body === "string" ? body : `${new Uint8Array(body)}`)) ?? refuseBytes();
      },
    },
  });
  for (const [owner, name] of [[Host, "outputString"], [Memory, "fromString"]]) {
    const lenient = owner[name];
    owner[name] = (value) => lenient(text(value));
  }

  const spoiled = `Buffer DOMException Event EventTarget Headers Response TextDecoder TextEncoder URL URLPattern URLSearchParams
    atob btoa console crypto fetch performance structuredClone`;
  for (const name of spoiled.split(/\s+/)) {
    const refuse = () => {
      throw new Error(`stand-in: the program used the compiler's own ${name}`);
    };
    globalThis[name] = new Proxy(function () {}, { apply: refuse, construct: refuse, get: refuse });
  }
  globalThis["__core-js_shared__"] = {};
  globalThis.queueMicrotask = (callback) => void callback();
  globalThis.Date = new Proxy(Date, { apply: (target) => new target().toISOString(), construct: (target, args) => new target(...args) });
  Math.random = () => 0.5;

  // The program loads in the first call, because extism-js leaves the promise jobs of its top level until then.
  let exported;
  return (name) => () => {
    if (!exported) {
      loading = true;
      globalThis.module = { exports: {} };
      (0, eval)(`"use strict";${source}`);
      loading = false;
      exported = module.exports;
    }
    const result = exported[name]();
    if (!(result instanceof Promise)) return result;
    result.catch(() => {});
  };
}
