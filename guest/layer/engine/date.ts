// Date, with Node's reading and writing of text.

import { parseDate } from "./date-text.ts";
import { replaceMethods } from "./replace.ts";

// The global Date of extism-js is a proxy that breaks subclasses.
const EngineDate = Date.prototype.constructor as DateConstructor;
const engineParse = EngineDate.parse;

const day = "(?:0[1-9]|[12]\\d|3[01])";
const clock = "(?:[01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d";
const iso = `[12]\\d{3}-(?:0[1-9]|1[0-2])-${day}(?: ${clock}|T${clock}(?:\\.\\d{3})?(?:Z|[+-][01]\\d:[0-5]\\d)?)?`;
const mail = `(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun), ${day} (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) [12]\\d{3} ${clock} (?:GMT|[+-][01]\\d[0-5]\\d)`;
/** The usual forms, which the engine reads rightly and much faster. */
const usual = new RegExp(`^(?:${iso}|${mail})$`);

function parse(value: unknown): number {
  const text = `${value}`;
  return usual.test(text) ? engineParse(text) : parseDate(text);
}

/** Converts an object as the constructor would, since it may become text. */
function primitiveOf(value: unknown): unknown {
  if (typeof value !== "object" || value === null || value instanceof EngineDate) return value;
  const convert = Reflect.get(value, Symbol.toPrimitive);
  return convert ? convert.call(value, "default") : EngineDate.prototype[Symbol.toPrimitive].call(value as Date, "number");
}

export function PortableDate(...args: unknown[]): unknown {
  if (!new.target) return new EngineDate().toString();
  if (args.length === 1 && typeof args[0] !== "number") {
    const value = primitiveOf(args[0]);
    args[0] = typeof value === "string" ? parse(value) : value;
  }
  return Reflect.construct(EngineDate, args, new.target);
}

const { toString, toTimeString } = EngineDate.prototype;
const withZoneName = (text: string): string => (text.endsWith("GMT+0000") ? `${text} (Coordinated Universal Time)` : text);

replaceMethods(EngineDate.prototype, {
  toString(this: Date): string {
    return withZoneName(toString.call(this));
  },
  toTimeString(this: Date): string {
    return withZoneName(toTimeString.call(this));
  },
});

const member = (value: unknown): PropertyDescriptor => ({ value, writable: true, configurable: true });

Object.defineProperties(PortableDate, {
  name: { value: "Date" },
  length: { value: 7 },
  prototype: { value: EngineDate.prototype },
  now: member(EngineDate.now),
  UTC: member(EngineDate.UTC),
  parse: member(parse),
});
Object.defineProperty(EngineDate.prototype, "constructor", member(PortableDate));
globalThis.Date = PortableDate as unknown as DateConstructor;
