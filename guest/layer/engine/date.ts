// RFC 3339 lets "T" and "Z" be in lower case, and Node reads them so. The engine gives an invalid date.

// The global Date of extism-js is a proxy that breaks subclasses.
const EngineDate = Date.prototype.constructor as DateConstructor;
const engineParse = EngineDate.parse;

function normalize<Value>(value: Value): Value | string {
  return typeof value === "string" && /^[-+]?[\d-]+[Tt][\d:.+-]+[Zz]?$/.test(value) ? value.toUpperCase() : value;
}

export function LenientDate(...args: unknown[]): unknown {
  if (!new.target) return EngineDate();
  if (typeof args[0] === "string") args[0] = normalize(args[0]);
  return Reflect.construct(EngineDate, args, new.target);
}

const member = (value: unknown): PropertyDescriptor => ({ value, writable: true, configurable: true });

Object.defineProperties(LenientDate, {
  name: { value: "Date" },
  length: { value: 7 },
  prototype: { value: EngineDate.prototype },
  now: member(EngineDate.now),
  UTC: member(EngineDate.UTC),
  parse: member((text: string) => engineParse(normalize(text))),
});
Object.defineProperty(EngineDate.prototype, "constructor", member(LenientDate));
globalThis.Date = LenientDate as unknown as DateConstructor;
