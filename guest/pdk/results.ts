import type { RouteResponse, ToolResult } from "./types.d.ts";

export function describe(value: unknown): string {
  if (value === null || value === undefined) return `${value}`;
  if (Array.isArray(value)) return "an array";
  return typeof value === "object" ? "an object" : `a ${typeof value}`;
}

function wrongShape(handler: string, value: unknown, lack: string, shape: string): TypeError {
  const kind = describe(value);
  return new TypeError(`${handler} returned ${kind === "an object" ? `an object ${lack}` : kind}; return ${shape}`);
}

export function toJson(handler: string, value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch (error) {
    if (error instanceof Error) error.message = `${handler} returned what JSON cannot hold: ${error.message}`;
    throw error;
  }
}

/** Checks what a tool returned, and gives it whole. */
export function checkToolResult(handler: string, value: unknown): ToolResult {
  if (!Array.isArray((value as Partial<ToolResult> | null | undefined)?.content)) {
    throw wrongShape(handler, value, 'with no "content" array', '{ content: [{ type: "text", text: "…" }] }');
  }
  return value as ToolResult;
}

/** Checks what a route returned, and gives it as a plain object. */
export function checkRouteResponse(handler: string, value: unknown): RouteResponse {
  const shape = "{ status: 200, body: … }";
  const { status, body, headers, json } = (value ?? {}) as Partial<RouteResponse> & { json?: unknown };
  if (typeof status !== "number" || !Number.isInteger(status) || status < 200 || status > 599) {
    throw wrongShape(handler, value, 'with no "status" from 200 to 599', shape);
  }
  // A web Response has a status too, and its body would be lost without a word.
  if (typeof json === "function") throw new TypeError(`${handler} returned a Response; return ${shape}`);
  const response = { status, body, headers: headers ? textHeaders(handler, headers) : undefined };
  const fault = bodyFault(body) ?? faultOnHost(response);
  if (fault) throw new TypeError(`${handler} returned ${fault}`);
  return response;
}

/** A body leaves the sandbox as JSON, which drops the content of bytes, streams, collections and the like. */
function bodyFault(body: unknown): string | undefined {
  if (typeof body === "function" || typeof body === "symbol") return `${describe(body)} as its body, which JSON cannot hold`;
  if (typeof body !== "object" || body === null || Array.isArray(body)) return undefined;
  if (body instanceof Promise) return "a promise as its body; await it";
  const tag = Object.prototype.toString.call(body).slice("[object ".length, -1);
  const isBytes = ArrayBuffer.isView(body) || tag.endsWith("ArrayBuffer") || (tag !== "Object" && "arrayBuffer" in body);
  const isOpaque = Symbol.asyncIterator in body ||
    (!["Object", "String", "Number", "Boolean"].includes(tag) && (Symbol.iterator in body || Object.keys(body).length === 0));
  if (!isBytes && (!isOpaque || "toJSON" in body)) return undefined;
  return `a body of the type ${tag === "Object" ? (body.constructor?.name ?? tag) : tag}, which does not survive as JSON; ` +
    (isBytes ? "a route cannot send bytes, so return text or base64" : "return a string, an array or a plain object");
}

/** A host sends the body as JSON, even a missing one, unless there is another lower-case content-type. Then it sends the body as it is. */
function faultOnHost({ status, body, headers }: RouteResponse): string | undefined {
  const type = headers?.["content-type"];
  const isJson = !type || type === "application/json";
  const hasBody = body !== undefined && body !== null;
  if ([204, 205, 304].includes(status) && (isJson || hasBody)) {
    return `the status ${status}, which allows no body. A host adds one, fails, and answers 500; return the status 200`;
  }
  if (!isJson && hasBody && typeof body === "object") {
    return `${describe(body)} under the content-type ${JSON.stringify(type)}, which a host does not serialise; ` +
      'return the body as a string, or use exactly "application/json"';
  }
  return undefined;
}

/** Takes a plain object, or what lists its pairs, as a Map or the web's Headers does. */
function textHeaders(handler: string, headers: object): Record<string, string> {
  const pairs = Symbol.iterator in headers ? [...(headers as Iterable<[string, unknown]>)] : Object.entries(headers);
  // Unlike other headers, cookies cannot be joined with commas.
  const cookies = pairs.filter(([name]) => `${name}`.toLowerCase() === "set-cookie").flatMap(([, value]) => value);
  if (cookies.length > 1) {
    throw new TypeError(`${handler} returned ${cookies.length} Set-Cookie headers, and a route has one value for each header; set one cookie`);
  }
  const joined = new Map<string, string>();
  for (const [name, text] of pairs) joined.set(name, joined.has(name) ? `${joined.get(name)}, ${text}` : `${text}`);
  return Object.fromEntries(joined);
}
