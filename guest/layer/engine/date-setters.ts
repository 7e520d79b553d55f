// Given NaN, a setter of the engine returns NaN and leaves the date as it was. It must make the date invalid.

import { replaceMethods } from "./replace.ts";

const { setTime } = Date.prototype;
const { apply } = Reflect;

for (const unit of ["Year", "FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"]) {
  for (const name of [`set${unit}`, `setUTC${unit}`]) {
    const set: (() => number) | undefined = Reflect.get(Date.prototype, name);
    if (!set) continue;
    replaceMethods(Date.prototype, {
      [name](this: Date, ...fields: unknown[]): number {
        const time: number = apply(set, this, fields);
        return time === time ? time : setTime.call(this, NaN); // oxlint-disable-line no-self-compare -- a call costs more
      },
    });
  }
}
