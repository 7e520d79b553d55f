// What each zone is called, and when. The offsets themselves come from the pinned zone data.
import { createRequire } from "node:module";

const { tz } = createRequire(import.meta.url)("moment-timezone");
const hour = 3600_000;
const lastYear = 2040;

function canonical(timeZone) {
  try {
    return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  } catch {
    return timeZone; // newer than this Node
  }
}

export const zoneAliases = () => tz.names().filter((name) => canonical(name) !== name).map((name) => `${name}=${canonical(name)}`).join("|");

function namer(locale, timeZone, timeZoneName) {
  const format = new Intl.DateTimeFormat(locale, { timeZone, timeZoneName, year: "numeric" });
  return (time) => format.formatToParts(time).at(-1).value;
}

const unlessOffset = (name) => (/^GMT[+-]/.test(name) ? "" : name);

/** The number of each name, by its long and short forms in every locale. */
const ids = new Map([["", 0]]);

function history(zone, locales) {
  const namers = locales.map((locale) => [namer(locale, zone, "long"), namer(locale, zone, "short")]);
  const [long, offsetAt] = [namer("en-US", zone, "long"), namer("en-US", zone, "longOffset")];
  const minutes = (time) => {
    const [, sign, hours = 0, rest = 0] = /([+-])(\d+):(\d+)|$/.exec(offsetAt(time));
    return (sign === "-" ? -1 : 1) * (hours * 60 + Number(rest));
  };
  const state = (time) => `${minutes(time)} ${long(time)}`;
  const current = new Map();
  const changes = [];
  const note = (time) => {
    const name = long(time).startsWith("GMT") ? "" : namers.map((both) => both.map((nameAt) => unlessOffset(nameAt(time))).join(";")).join("|");
    if ((current.get(minutes(time)) ?? "") === name) return;
    current.set(minutes(time), name);
    if (!ids.has(name)) ids.set(name, ids.size);
    changes.push([time / 60_000, minutes(time), ids.get(name)].map((number) => number.toString(36)).join(","));
  };
  const step = 14 * 24 * hour;
  note(Date.UTC(1800, 0));
  for (let time = Date.UTC(1900, 0), before = state(time); time < Date.UTC(lastYear, 0); ) {
    let next = time + step;
    if (state(next) !== before) {
      while (next - time > 60_000) {
        const middle = time + Math.floor((next - time) / 120_000) * 60_000;
        if (state(middle) === before) time = middle;
        else next = middle;
      }
      note(next);
      before = state(next);
    }
    time = next;
  }
  return changes.join(";");
}

/** For each zone, its changes of name: from which minute, at which offset, and the name's number. All are in base 36. */
export function zoneHistories(locales) {
  const zones = ["UTC", ...Intl.supportedValuesOf("timeZone")];
  return zones.map((zone) => `${zone}=${history(zone, locales)}`).join("|");
}

/** The long and the short form of each name that zoneHistories met. */
export function zoneTexts(localeIndex) {
  return Object.fromEntries([...ids].slice(1).map(([name, id]) => [id.toString(36), name.split("|")[localeIndex]]));
}
