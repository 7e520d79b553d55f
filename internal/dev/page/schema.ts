// Reads as much of a JSON Schema as a form needs. The host's gate is the judge of a value, not this.
import { isObject } from "./controls.ts";

export interface Schema {
  $ref?: string;
  type?: string | string[];
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  properties?: Record<string, Schema>;
  additionalProperties?: unknown;
  required?: string[];
  items?: Schema | Schema[];
  format?: string;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  multipleOf?: number;
  minLength?: number;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
  pattern?: string;
}

/** Follows `$ref`, merges `allOf`, and reads "X or null" as X. A reference that leads back to itself adds nothing. */
export function flatten(schema: unknown, root: Schema, followed: string[] = []): Schema {
  if (!isObject(schema)) return {};
  const { $ref, allOf = [], ...own } = schema as Schema;
  const parts = allOf.map((part) => flatten(part, root, followed));
  if ($ref?.startsWith("#") && !followed.includes($ref)) parts.push(flatten(lookUp($ref, root), root, [...followed, $ref]));
  const branches = (own.anyOf ?? own.oneOf)?.map((branch) => flatten(branch, root, followed)).filter(({ type }) => type !== "null") ?? [];
  if (branches.length === 1) {
    parts.push(branches[0]);
  } else if (branches.length > 1 && branches.every(choicesOf)) {
    parts.push({ enum: branches.flatMap((branch) => choicesOf(branch) ?? []) });
  }
  return [...parts, own].reduce(merge, {});
}

function merge(a: Schema, b: Schema): Schema {
  const merged = { ...a, ...b, required: [...(a.required ?? []), ...(b.required ?? [])] };
  return a.properties ? { ...merged, properties: { ...a.properties, ...b.properties } } : merged;
}

function lookUp(reference: string, root: Schema): unknown {
  const keys = reference.split("/").slice(1).map((key) => decodeURIComponent(key).replaceAll("~1", "/").replaceAll("~0", "~"));
  return keys.reduce<unknown>((value, key) => (value as Record<string, unknown> | undefined)?.[key], root);
}

/** Returns the one type that a schema allows beside null, or "" if it allows several. */
export function typeOf({ type, properties }: Schema): string {
  const types = [type ?? (properties ? "object" : [])].flat().filter((name) => name !== "null");
  return types.length === 1 ? types[0] : "";
}

export function choicesOf(schema: Schema): unknown[] | undefined {
  if ("const" in schema) return [schema.const];
  return schema.enum ?? (typeOf(schema) === "boolean" ? [true, false] : undefined);
}

function range(least: number | undefined, most: number | undefined, unit = ""): string {
  const count = (number: number): string => (unit ? `${number} ${unit}${number === 1 ? "" : "s"}` : String(number));
  if (most === undefined) return least === undefined ? "" : `at least ${count(least)}`;
  if (least === undefined) return `at most ${count(most)}`;
  return least === most ? count(most) : `${least} to ${count(most)}`;
}

/** Words the type and its bounds: "integer, 1 to 50". */
export function summary(schema: Schema): string {
  const bounds = { above: schema.exclusiveMinimum, below: schema.exclusiveMaximum, "in steps of": schema.multipleOf, matches: schema.pattern };
  return [
    typeOf(schema) || (choicesOf(schema) ? "choice" : "JSON"),
    schema.format,
    range(schema.minimum, schema.maximum),
    range(schema.minLength, schema.maxLength, "character"),
    range(schema.minItems, schema.maxItems, "item"),
    ...Object.entries(bounds).map(([words, bound]) => bound !== undefined && `${words} ${bound}`),
  ].filter(Boolean).join(", ");
}

/** Returns the text with which a new item starts. No number or choice is made up for the author. */
export function blank(schema: Schema): string {
  const byType: Record<string, string> = { string: '""', array: "[]", object: "{}" };
  return choicesOf(schema) ? "" : (byType[typeOf(schema)] ?? "");
}
