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

function toJson(handler: string, value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch (error) {
    if (error instanceof Error) error.message = `${handler} returned what JSON cannot hold: ${error.message}`;
    throw error;
  }
}

export const encodeToolResult = (handler: string, value: unknown): string => toJson(handler, checkToolResult(handler, value));

export const encodeRouteResponse = (handler: string, value: unknown): string => toJson(handler, checkRouteResponse(handler, value));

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
  if (typeof status !== "number" || !Number.isInteger(status) || status < 100 || status > 599) {
    throw wrongShape(handler, value, 'with no "status" from 100 to 599', shape);
  }
  // A web Response has a status too, and its body would be lost without a word.
  if (typeof json === "function") throw new TypeError(`${handler} returned a Response; return ${shape}`);
  return { status, body, headers: headers ? textHeaders(headers) : undefined };
}

/** Takes a plain object, or what lists its pairs, as a Map or the web's Headers does. */
function textHeaders(headers: object): Record<string, string> {
  const pairs = Symbol.iterator in headers ? [...(headers as Iterable<[string, unknown]>)] : Object.entries(headers);
  return Object.fromEntries(pairs.map(([name, text]) => [name, `${text}`]));
}
