import { findNamedZone, knownZones } from "../zone-database.ts";
import { useNamedZones } from "../zone.ts";
import { supportedValues } from "./namespace.ts";

useNamedZones(findNamedZone);
supportedValues.set("timeZone", knownZones);
