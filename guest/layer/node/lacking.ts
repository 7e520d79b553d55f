// What a dependency gets for a module of Node that cannot exist in the sandbox.

import { lacking, lackingModule } from "./internal/lacking.ts";

/** What libraries commonly read as they load, mostly for a user agent, and has a true answer here. */
const answers: Record<string, object> = {
  os: { EOL: "\n", arch: () => "wasm32", endianness: () => "LE", platform: () => "wasi", release: () => "", type: () => "WASI" },
  tty: { isatty: () => false },
};

/** `import()` fails instead, since a library that loads a module that way catches the error and does without. */
export default function (name: string, dependency: string, isDynamic: boolean): object {
  return isDynamic ? lacking(name, dependency)() : lackingModule(name, dependency, answers[name]);
}
