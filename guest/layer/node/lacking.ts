// What a dependency gets for a module of Node that cannot exist in the sandbox.

import { lacking, lackingModule } from "./internal/lacking.ts";

/** API clients make one whether or not they go on to use fetch. The host manages connections, so it does nothing. */
function Agent(this: { options: unknown }, options?: object): void {
  this.options = options ?? {};
}
Agent.prototype.destroy = (): void => {};

/** What libraries commonly use as they start, mostly for a user agent, and needs no operating system. */
const answers: Record<string, object> = {
  http: { Agent },
  https: { Agent },
  os: { EOL: "\n", arch: () => "wasm32", endianness: () => "LE", platform: () => "wasi", release: () => "", type: () => "WASI" },
  tty: { isatty: () => false },
};

/** `import()` fails instead, since a library that loads a module that way catches the error and does without. */
export default function (name: string, dependency: string, isDynamic: boolean): object {
  return isDynamic ? lacking(name, dependency)() : lackingModule(name, dependency, answers[name]);
}
