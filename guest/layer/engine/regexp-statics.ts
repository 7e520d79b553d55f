// RegExp.$1 and its kin, which the engine lacks. Watching every match is slow, so only code that names one has this.

import { staticNames } from "./regexp-static-names.ts";

/** The patterns of the layer's own code have this, so that `new Date(RegExp.$1)` leaves RegExp.$2 as it was. See statics.go. */
const layerMark = Symbol.for("neuralis.layerPattern");
const { exec } = RegExp.prototype;

let groups: (string | undefined)[] = [""];
let [subject, start, input] = ["", 0, ""];

// Not through replaceMethods: the method may be a bridge already.
RegExp.prototype.exec = {
  exec(this: RegExp, text: string): RegExpExecArray | null {
    const match = exec.call(this, text);
    if (match !== null && !(layerMark in this)) {
      groups = match.slice();
      start = match.index;
      subject = input = match.input;
    }
    return match;
  },
}.exec;

const readers: Record<string, () => string | undefined> = {
  input: () => input,
  lastMatch: () => groups[0],
  lastParen: () => (groups.length > 1 ? groups.at(-1) : ""),
  leftContext: () => subject.slice(0, start),
  rightContext: () => subject.slice(start + groups[0]!.length),
};

for (const [name, meaning] of staticNames) {
  const read = readers[meaning] ?? (() => groups[Number(meaning)]);
  const set = (value: unknown): void => {
    if (meaning === "input") input = `${value}`;
  };
  Object.defineProperty(RegExp, name, { get: () => read() ?? "", set, configurable: true });
}
