// Format a time in a zone
import { DateTime } from "luxon";

export default async function () {
  return DateTime.fromISO("2025-11-02T06:30:00Z", { zone: "America/Chicago", locale: "en-US" }).toFormat("cccc d LLLL yyyy HH:mm ZZZZ");
}
