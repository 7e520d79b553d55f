// Puts a tool's arguments in their places in a request. Written by `neuralis add api`; --sync renews it unless you have edited it.

/** A parameter, or a field of a form. What is left out is as OpenAPI's default. */
export interface Parameter {
  name: string;
  in?: "path" | "query" | "header" | "cookie";
  /** The tool's name for it, if that differs. */
  argument?: string;
  style?: "label" | "matrix" | "spaceDelimited" | "pipeDelimited" | "tabDelimited" | "deepObject" | "json";
  explode?: boolean;
  allowReserved?: boolean;
  file?: boolean;
  type?: string;
}

export interface Shape {
  path: string;
  parameters?: Parameter[];
  body?: { kind: "json" | "form" | "multipart" | "text"; type: string; fields?: Parameter[] };
  accept?: string;
}

export interface Message {
  path: string;
  /** Each is NAME=VALUE, escaped already. So are the cookies. */
  query: string[];
  cookies: string[];
  headers: Headers;
  body?: string;
}

type Escape = (text: string) => string;

/** Throws for an argument that cannot be sent as it is meant. */
export function encodeRequest(shape: Shape, args: object): Message {
  const given = new Map<string, unknown>(Object.entries(args));
  const message: Message = { path: "", query: [], cookies: [], headers: new Headers(shape.accept ? { accept: shape.accept } : {}) };
  const inPath = new Map<string, string>();
  for (const parameter of shape.parameters ?? []) {
    const argument = parameter.argument ?? parameter.name;
    const value = given.get(argument);
    if (parameter.in === "path") inPath.set(parameter.name, pathValue(parameter, value ?? ""));
    else if (value === undefined || value === null) continue;
    else if (parameter.in === "header") message.headers.set(parameter.name, checkHeader(argument, joined(parameter, value, ",", String)));
    else message[parameter.in === "cookie" ? "cookies" : "query"].push(...ownPairs(parameter, value, shape));
  }
  message.path = shape.path.replace(/\{([^{}]*)\}/g, (_, name: string) => inPath.get(name) ?? "");
  if (shape.body && given.get("body") !== undefined) {
    const [type, text] = encodeBody(shape.body, given.get("body"));
    message.headers.set("content-type", type);
    message.body = text;
  }
  return message;
}

export function checkHeader(what: string, value: string): string {
  if (/[^\t -~]/.test(value)) throw new Error(`${what} goes in a header, which holds only printable ASCII`);
  return value;
}

function pathValue(parameter: Parameter, value: unknown): string {
  const { name, style, explode } = parameter;
  const plain = joined(parameter, value, style === "label" && explode ? "." : ",", escape);
  let text = style === "label" ? `.${plain}` : plain;
  if (style === "matrix") text = `;${pairs({ name, explode: explode ?? false }, value).join(";")}`;
  // Some servers decode %2F before they resolve "..", so each part of the value counts.
  if (plain === "" || decodeURIComponent(text).split(/[/\\]/).some((part) => /^\.\.?(;|$)/.test(part))) {
    throw new Error(`${parameter.argument ?? name} is part of the path, so it cannot be empty, "." or ".."`);
  }
  return text;
}

/** Writes a value as one text, as in a path or a header. */
function joined({ style, explode }: Parameter, value: unknown, separator: string, escaped: Escape): string {
  if (style === "json") return escaped(toJSON(value));
  const write = (item: unknown): string => escaped(toText(item));
  if (Array.isArray(value)) return value.map(write).join(separator);
  if (!isObject(value)) return write(value);
  return Object.entries(value).map(([key, item]) => escaped(key) + (explode ? "=" : separator) + write(item)).join(separator);
}

/** An object's keys become names, and none may stand in for another parameter. */
function ownPairs(parameter: Parameter, value: unknown, { parameters = [] }: Shape): string[] {
  const written = pairs(parameter, value);
  const other = parameters.find((one) => one !== parameter && one.in === parameter.in && written.some((pair) => pair.startsWith(`${escape(one.name)}=`)));
  if (other) throw new Error(`${parameter.argument ?? parameter.name} cannot hold the key ${other.name}, which is another parameter`);
  return written;
}

const SEPARATORS: Record<string, string> = { spaceDelimited: "%20", pipeDelimited: "%7C", tabDelimited: "%09" };

/** Writes a value as NAME=VALUE pairs, as in a query or a form. */
function pairs(parameter: Parameter, value: unknown): string[] {
  const { name, style, explode = style === undefined } = parameter;
  const escaped = parameter.allowReserved ? escapeLightly : escape;
  const pair = (key: string, item: unknown): string => `${escape(key)}=${escaped(toText(item))}`;
  const nested = (key: string, item: unknown): string[] =>
    isObject(item) ? Object.entries(item).flatMap(([inner, part]) => nested(`${key}[${inner}]`, part)) : [pair(key, item)];

  if (style === "deepObject") return nested(name, value);
  if (explode && Array.isArray(value)) return value.map((item) => pair(name, item));
  if (explode && isObject(value)) return Object.entries(value).flatMap(([key, item]) => [item].flat().map((one) => pair(key, one)));
  return [`${escape(name)}=${joined({ name, style }, value, SEPARATORS[style ?? ""] ?? ",", escaped)}`];
}

function encodeBody({ kind, type, fields = [] }: NonNullable<Shape["body"]>, value: unknown): [type: string, text: string] {
  if (kind === "json") return [type, toJSON(value)];
  if (kind === "text") return [type, toText(value)];
  const entries = Object.entries(value ?? {})
    .filter(([, item]) => item !== undefined && item !== null)
    .map(([name, item]): [Parameter, unknown] => [fields.find((field) => field.name === name) ?? { name }, item]);
  if (kind === "form") return [type, entries.flatMap(([field, item]) => pairs(field, item)).join("&")];

  const parts = entries.flatMap(([field, item]) => multipartParts(field, item));
  let boundary = "boundary";
  while (parts.some((part) => part.includes(boundary))) boundary = `boundary${Math.random().toString(36).slice(2)}`;
  return [`${type}; boundary=${boundary}`, `${parts.map((part) => `--${boundary}\r\n${part}\r\n`).join("")}--${boundary}--\r\n`];
}

function multipartParts(field: Parameter, value: unknown): string[] {
  const part = (name: string, text: string, type?: string): string => {
    const quoted = `"${name.replace(/["\\\r\n]/g, escape)}"`;
    const disposition = `Content-Disposition: form-data; name=${quoted}${field.file ? `; filename=${quoted}` : ""}\r\n`;
    return `${disposition}${type ? `Content-Type: ${type}\r\n` : ""}\r\n${text}`;
  };
  if (!field.file && (field.style !== undefined || field.explode !== undefined)) {
    return pairs({ ...field, allowReserved: false }, value).map((pair) => {
      const [name = "", text = ""] = pair.split("=").map(decodeURIComponent);
      return part(name, text);
    });
  }
  const isJSON = !field.file && /json/.test(field.type ?? "");
  return (isJSON ? [value] : [value].flat()).map((item) =>
    part(field.name, isJSON ? toJSON(item) : toText(item), field.type ?? (field.file ? "application/octet-stream" : isObject(item) ? "application/json" : undefined)),
  );
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

function toText(value: unknown): string {
  return typeof value === "string" ? value : value === null ? "" : toJSON(value);
}

function toJSON(value: unknown): string {
  return JSON.stringify(value, (_, item: unknown) => {
    // Such a number has been rounded already, and as an id it would name something else.
    if (Number.isInteger(item) && !Number.isSafeInteger(item)) throw new Error(`the number ${String(item)} is too large to be sent exactly`);
    return item;
  });
}

function escape(text: string): string {
  return encodeURIComponent(text).replace(/[!'()*]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** Leaves the reserved characters that cannot end a value in a query. */
function escapeLightly(text: string): string {
  return encodeURIComponent(text).replace(/%(2F|3A|3F|40|24|2C|5B|5D)/g, decodeURIComponent);
}
