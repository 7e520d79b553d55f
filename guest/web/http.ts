// Extism's HTTP as a host has it: text in both directions.

import { type BufferSource, toScalarString, viewBytes } from "./convert.ts";
import { type Answer, decodeUtf8, request } from "./primitives.ts";

export interface HttpRequest {
  url: string;
  method?: string;
  headers?: Record<string, string | number | boolean>;
}

function textOf(body: string | BufferSource): string {
  if (typeof body === "string") return body.toWellFormed();
  return decodeUtf8(viewBytes(body, "Http.request"), () => {
    throw new TypeError("A request's body must be UTF-8 text, since a host cannot send other bytes; use base64 if the server takes it");
  });
}

/** HTTP through the host, which decides where a package may go. */
export const Http = {
  request(head: HttpRequest, body?: string | BufferSource | null): Answer {
    // Hosts trap on any other shape.
    if (typeof head?.url !== "string") throw new TypeError("Http.request takes an object with a url string");
    const headers = Object.entries(head.headers ?? {})
      .filter(([, value]) => value !== undefined && value !== null)
      .map((pair) => pair.map(toScalarString));
    const method = toScalarString(head.method ?? "GET").toUpperCase();
    const answer = request({ url: head.url.toWellFormed(), method, headers: Object.fromEntries(headers) }, textOf(body ?? ""));
    if (answer) return { status: answer.status, headers: answer.headers, body: answer.body };
    throw new TypeError("The request was sent, but the response's body is not UTF-8 text, and a host cannot pass on other bytes");
  },
};
