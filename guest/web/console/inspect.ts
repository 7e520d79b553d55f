// Any value as text, in Node's notation but with no wrapping.

import { isArrayBuffer, isClass, isObject, isTypedArray } from "../convert.ts";
import { describeThrown } from "../thrown.ts";

/** Node's options that choose what is shown. Those for layout and colour change nothing in a log of plain lines. */
export interface InspectOptions {
  /** How many levels of nesting are shown; null for all. */
  depth?: number | null;
  /** How many items of an array, a map or a set are shown; null for all. */
  maxArrayLength?: number | null;
  showHidden?: boolean;
  customInspect?: boolean;
  colors?: boolean;
}

interface Limits {
  maxDepth: number;
  maxItems: number;
  showHidden: boolean;
  customInspect: boolean;
}

/** Deeper than this, describing would come near to overflowing the stack. */
const deepest = 100;

/** Describes value. It calls none of its getters, and never throws. */
export function inspect(value: unknown, options?: InspectOptions): string {
  const { depth = 4, maxArrayLength = 100, showHidden = false, customInspect = true } = options ?? {};
  return describe(value, [], { maxDepth: Math.min(depth ?? deepest, deepest), maxItems: maxArrayLength ?? Infinity, showHidden, customInspect });
}

type Describe = (value: unknown) => string;

function describe(value: unknown, ancestors: object[], limits: Limits): string {
  if (!isObject(value)) return describePrimitive(value);
  if (ancestors.includes(value)) return "[Circular]";
  try {
    return describeObject(value, ancestors, limits);
  } catch {
    // A revoked proxy, or a trap or a name that throws.
    return "[unreadable]";
  }
}

function describePrimitive(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (typeof value === "bigint") return `${value}n`;
  return Object.is(value, -0) ? "-0" : String(value);
}

function quote(text: string): string {
  const escaped = JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"');
  const mark = ["'", '"', "`"].find((candidate) => !text.includes(candidate));
  return mark ? mark + escaped + mark : `'${escaped.replaceAll("'", "\\'")}'`;
}

function describeObject(value: object, ancestors: object[], limits: Limits): string {
  const { maxDepth, maxItems } = limits;
  const child: Describe = (item) => describe(item, [...ancestors, value], limits);
  // Node's hook, by which Buffer, URL and many libraries say how they are shown.
  const custom: unknown = limits.customInspect && Reflect.get(value, Symbol.for("nodejs.util.inspect.custom"));
  if (typeof custom === "function" && value !== value.constructor?.prototype && ancestors.length <= maxDepth) {
    const shown: unknown = custom.call(value, maxDepth - ancestors.length, { stylize: String }, child);
    if (shown !== value) return typeof shown === "string" ? shown : child(shown);
  }

  const name = className(value);
  const summary = summarize(value, name);
  if (ancestors.length > maxDepth) return summary ?? `[${name}]`;

  const properties = shownKeys(value, limits).map((key) => `${describeKey(key, value)}: ${describeProperty(value, key, child)}`);
  if (summary) return properties.length ? `${summary} ${enclose("{", properties, "}")}` : summary;
  if (isList(value)) {
    const items = describeItems(value.keys(), value.length, maxItems, (index) => describeProperty(value, index, child));
    return (name === "Array" ? "" : `${name}(${value.length}) `) + enclose("[", [...items, ...properties], "]");
  }
  if (value instanceof Map || value instanceof Set) {
    const items = describeItems<[unknown, unknown]>(value.entries(), value.size, maxItems, ([key, item]) =>
      value instanceof Map ? `${child(key)} => ${child(item)}` : child(item),
    );
    return `${name}(${value.size}) ${enclose("{", [...items, ...properties], "}")}`;
  }
  if (isArrayBuffer(value) || value instanceof DataView) properties.unshift(`byteLength: ${value.byteLength}`);
  return (name === "Object" ? "" : `${name} `) + enclose("{", properties, "}");
}

function className(value: object): string {
  const prototype = Object.getPrototypeOf(value);
  if (prototype === null) return "[Object: null prototype]";
  // A tag outlives minification, which a constructor's name does not.
  const tag: unknown = Object.getOwnPropertyDescriptor(prototype, Symbol.toStringTag) && Reflect.get(value, Symbol.toStringTag);
  return String(tag || prototype.constructor?.name || "Object");
}

function isList(value: object): value is unknown[] | Uint8Array {
  return Array.isArray(value) || isTypedArray(value);
}

/** Describes the objects that are better told by a phrase than by their contents. */
function summarize(value: object, name: string): string | undefined {
  if (value instanceof Error) return describeError(value);
  if (value instanceof Date) return value.toJSON() ?? "Invalid Date";
  if (value instanceof RegExp) return String(value);
  if (value instanceof Promise) return "Promise { <state unknown> }";
  if (value instanceof WeakMap || value instanceof WeakSet) return `${name} { <items unknown> }`;
  if (name === "Map Iterator" || name === "Set Iterator") return `[${name}] { <items unknown> }`;
  if (typeof value === "function") {
    if (isClass(value)) return `[class ${value.name || "(anonymous)"}]`;
    return value.name ? `[${name}: ${value.name}]` : `[${name} (anonymous)]`;
  }
  const boxed = [Number, String, Boolean, BigInt, Symbol].some((type) => value instanceof type);
  return boxed ? `[${name}: ${describePrimitive(value.valueOf())}]` : undefined;
}

function describeError(error: Error): string {
  const { message, stack } = describeThrown(error);
  return stack ? `${message}\n${stack}` : `[${message}]`;
}

function shownKeys(value: object, { maxItems, showHidden }: Limits): PropertyKey[] {
  // Listing the keys of a long array would make a string for every index.
  if (value instanceof String || (isList(value) && value.length > maxItems)) return [];
  return Reflect.ownKeys(value).filter((key) => {
    if (isList(value) && /^\d+$/.test(String(key))) return false;
    if (value instanceof Error && (key === "cause" || key === "errors")) return true;
    return showHidden || Object.prototype.propertyIsEnumerable.call(value, key);
  });
}

function describeKey(key: PropertyKey, owner: object): string {
  const isHidden = !(owner instanceof Error) && !Object.prototype.propertyIsEnumerable.call(owner, key);
  if (typeof key !== "string" || isHidden) return `[${String(key)}]`;
  if (key === "__proto__") return "['__proto__']";
  return /^[a-z_]\w*$/i.test(key) ? key : quote(key);
}

function describeProperty(owner: object, key: PropertyKey, child: Describe): string {
  const property = Object.getOwnPropertyDescriptor(owner, key);
  if (!property) return "<empty>";
  if (property.get) return property.set ? "[Getter/Setter]" : "[Getter]";
  return property.set ? "[Setter]" : child(property.value);
}

function describeItems<Item>(items: Iterable<Item>, count: number, maxItems: number, describeItem: (item: Item) => string): string[] {
  const shown: string[] = [];
  for (const item of items) {
    if (shown.length >= maxItems) break;
    shown.push(describeItem(item));
  }
  const rest = count - shown.length;
  return rest > 0 ? [...shown, `... ${rest} more item${rest > 1 ? "s" : ""}`] : shown;
}

function enclose(open: string, entries: string[], close: string): string {
  return entries.length ? `${open} ${entries.join(", ")} ${close}` : open + close;
}
