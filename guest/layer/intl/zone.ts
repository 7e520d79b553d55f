// Time zones as DateTimeFormat sees them. The named ones are in zone-database.ts, which few programs need.

import { refused } from "../../web/refusal.ts";

export interface Zone {
  id: string;
  /** Milliseconds ahead of UTC. */
  offsetAt(time: number): number;
  /** The long and the short name. Either is missing where the zone goes by its offset. */
  namesAt(time: number, locale: string): string[];
}

const utc: Zone = { id: "UTC", offsetAt: () => 0, namesAt: () => ["Coordinated Universal Time", "UTC"] };

let findNamed = (name: string): Zone | undefined => {
  throw refused(
    `the time zone "${name}" needs the zone data, which a module holds only if its code has the word timeZone; ` +
      "write { timeZone: … } in the options, and build where npm or NEURALIS_PACKAGES has moment-timezone",
  );
};

export function useNamedZones(find: typeof findNamed): void {
  findNamed = find;
}

export function findZone(name: string): Zone {
  if (/^(etc\/)?(utc|gmt)$/i.test(name)) return utc;
  const [, sign, hours, minutes = "00"] = /^([+-])([01]\d|2[0-3])(?::?([0-5]\d))?$/.exec(name) ?? [];
  if (sign) {
    const offset = Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * 60_000;
    return { id: `${offset < 0 ? "-" : "+"}${hours}:${minutes}`, offsetAt: () => offset, namesAt: () => [] };
  }
  const zone = findNamed(name);
  if (!zone) throw new RangeError(`Invalid time zone specified: ${name}`);
  return zone;
}

/** Writes an offset as "GMT-5", or at length as "GMT-05:00". */
export function offsetName(offset: number, long: boolean): string {
  const clock = new Date(Math.abs(offset)).toISOString().slice(11, 19).replace(/:00$/, "");
  return `GMT${offset < 0 ? "-" : "+"}${long ? clock : clock.replace(/^0|:00$/g, "")}`;
}
