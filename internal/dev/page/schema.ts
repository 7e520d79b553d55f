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
  required?: string[];
  items?: Schema | Schema[];
  format?: string;
  minimum?: number;
  maximum?: number;
  maxLength?: number;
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

/** Words the type and its bounds: "integer, 1 to 50". */
export function summary(schema: Schema): string {
  const { minimum, maximum, maxLength, format } = schema;
  const words = [typeOf(schema) || (choicesOf(schema) ? "choice" : "JSON"), format];
  if (minimum !== undefined && maximum !== undefined) words.push(`${minimum} to ${maximum}`);
  else if (minimum !== undefined) words.push(`at least ${minimum}`);
  else if (maximum !== undefined) words.push(`at most ${maximum}`);
  if (maxLength !== undefined) words.push(`up to ${maxLength} characters`);
  return words.filter(Boolean).join(", ");
}

/** Returns the value with which a new item or object starts. */
export function blank(schema: Schema): unknown {
  const byType: Record<string, unknown> = { string: "", number: 0, integer: 0, array: [], object: {} };
  return schema.default ?? choicesOf(schema)?.[0] ?? byType[typeOf(schema)] ?? null;
}
