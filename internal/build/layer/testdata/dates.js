import { check } from "../../../../guest/web/testdata/harness.js";

const read = (text) => [Date.parse(text), new Date(text).getTime()];

function isAnOrdinaryClass() {
  class Day extends Date {}
  const day = new Day(2026, 0, 2, 3);
  const shown = Object.prototype.toString.call(day);
  return [day instanceof Day, day instanceof Date, day.getHours(), shown, new Date(0).constructor === Date, Date.name, typeof Date(), Object.keys(Date), structuredClone(new Date(5)) instanceof Date];
}

export function finish() {
  for (const text of ["2026-01-02t03:04:05z", "2026-01-02T03:04:05.5z", "2026-01-02t03:04+02:00", "2026-01-02T03:04:05Z", "2 Jan 2026 03:04 GMT", "tz"]) check(read, text);
  check(isAnOrdinaryClass);
}
