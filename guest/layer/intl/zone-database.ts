// The IANA time zones, from the packed data of moment-timezone, which internal/build/layer/zones.go shrinks.
// A row is name|offsets|periods|durations, in moment's notation. Periods past the last go on alternating between the
// last two. Two more fields may follow: the index of an earlier row, and how many of its last durations end this one too.

import packed from "moment-timezone/data/packed/latest.json";
import { aliases, histories, names } from "./data/zones.ts";
import { memoized, textsOf } from "./texts.ts";
import type { Zone } from "./zone.ts";

const base60 = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWX";
/** The calendar, and so each rule for summer time, repeats after 400 years. The data ends with 2499. */
const calendarCycle = 146_097 * 86_400_000;
const dataEnd = Date.UTC(2499, 0);

/** Reads minutes in base 60, whose one place after the point is seconds. Gives milliseconds. */
function unpackMinutes(text: string): number {
  let seconds = 0;
  for (const digit of text) if (digit !== "-" && digit !== ".") seconds = seconds * 60 + base60.indexOf(digit);
  return seconds * (text.includes(".") ? 1 : 60) * (text[0] === "-" ? -1000 : 1000);
}

function durationsOf(row: string): string[] {
  const [, , , own, other, count] = row.split("|");
  return (own ? own.split(" ") : []).concat(other ? durationsOf(packed.zones[Number(other)]).slice(-Number(count)) : []);
}

function offsetsOf(row: string): Zone["offsetAt"] {
  const [, offsetList, periods] = row.split("|");
  const offsets = offsetList.split(" ").map((text) => 0 - unpackMinutes(text));
  const durations = durationsOf(row);
  // Unpacked only as far as needed: most of a row is centuries ahead.
  const ends: number[] = [];
  return (given) => {
    const time = given < dataEnd ? given : dataEnd - calendarCycle + ((given - dataEnd) % calendarCycle);
    while (ends.length < durations.length && (ends.at(-1) ?? -Infinity) <= time) ends.push((ends.at(-1) ?? 0) + unpackMinutes(durations[ends.length]));
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (ends[middle] <= time) low = middle + 1;
      else high = middle;
    }
    const period = low < periods.length ? low : periods.length - 2 + ((low - periods.length) % 2);
    return offsets[base60.indexOf(periods[period])];
  };
}

/** Finds the value in "key=value|key=value". */
function valueIn(list: string, key: string): string | undefined {
  const start = list.startsWith(`${key}=`) ? 0 : list.indexOf(`|${key}=`) + 1 || -1;
  if (start < 0) return undefined;
  const end = list.indexOf("|", start);
  return list.slice(start + key.length + 1, end < 0 ? undefined : end);
}

/** Each zone's spelling and row, by its name in lower case. Made while the module is built. */
const rows = new Map<string, [name: string, row: string]>();
for (const row of packed.zones) {
  const name = row.slice(0, row.indexOf("|"));
  rows.set(name.toLowerCase(), [name, row]);
}
for (const link of packed.links) {
  const [target, name] = link.split("|");
  rows.set(name.toLowerCase(), [name, (rows.get(target.toLowerCase()) as string[])[1]]);
}

const openZone = memoized(100, (key): Zone => {
  const [name, row] = rows.get(key) as string[];
  const id = valueIn(aliases, name) ?? name;
  const offsetAt = offsetsOf(row);
  const changes = (valueIn(histories, id) ?? "").split(";").map((change) => change.split(",")).reverse();
  return {
    id,
    offsetAt,
    namesAt(time, locale) {
      const minutes = Math.trunc(offsetAt(time) / 60_000).toString(36);
      const change = changes.find(([since, offset]) => offset === minutes && parseInt(since, 36) * 60_000 <= time);
      return textsOf(names, locale)[change?.[2] ?? ""]?.split(";") ?? [];
    },
  };
});

export function findNamedZone(name: string): Zone | undefined {
  return rows.has(name.toLowerCase()) ? openZone(name.toLowerCase()) : undefined;
}

/** Lists the zones of places, each under one name. */
export function knownZones(): string[] {
  const all = Array.from(rows.values(), ([name]) => name);
  return all.filter((name) => name.includes("/") && !name.startsWith("Etc/") && !valueIn(aliases, name)).sort();
}
