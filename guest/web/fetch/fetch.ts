import { fromCodeUnits } from "../encoding/units.ts";
import { Http } from "../http.ts";
import { encodeUtf8 } from "../primitives.ts";
import type { URL } from "../url/url.ts";
import { takeBody } from "./body.ts";
import { Request, type RequestInit } from "./request.ts";
import { Response, statusesWithoutBody } from "./response.ts";
import { readAll } from "./stream.ts";

declare const __neuralis: { forbidRedirect?(mode: string): void } | undefined;

/** Sends a request through the host, and waits for the whole answer. */
export async function fetch(input: string | URL | Request, init?: RequestInit): Promise<Response> {
  const request = new Request(input, init);
  request.signal.throwIfAborted();
  const [url] = request.url.split("#", 1);
  // The host ends the instance on any other scheme.
  if (!/^https?:/.test(url)) throw new TypeError(`fetch reaches only http and https URLs, not ${url.split(":", 1)[0]}`);

  const source = takeBody(request);
  const body = source === null || source instanceof Uint8Array ? source : await readAll(source);
  request.signal.throwIfAborted();
  if (request.redirect !== "follow") forbidRedirect(request.redirect);
  const answer = Http.request({ url, method: request.method, headers: Object.fromEntries(request.headers) }, body);
  const response = new Response(request.method === "HEAD" || statusesWithoutBody.includes(answer.status) ? null : encodeUtf8(answer.body));
  const headers = Object.entries(answer.headers);
  // A header's value is bytes, one to a character, but the host has read them as UTF-8.
  for (const [name, value] of headers) response.headers.append(name, fromCodeUnits(encodeUtf8(value)));
  // A Neuralis host hides the headers, and clients choose by this one whether to parse a body.
  if (headers.length === 0 && isJson(answer.body)) response.headers.set("content-type", "application/json");
  // A server may answer with a status that the constructor would refuse.
  return Object.assign(response, { status: answer.status, url, type: "basic" });
}

/** Clients such as Slack's and jose set the option and expect no redirect, so a package may too. A lone script has no sandbox to watch it. */
function forbidRedirect(mode: string): void {
  if (typeof __neuralis !== "object") throw new TypeError(`The option redirect: "${mode}" is not available, since the host follows every redirect`);
  __neuralis.forbidRedirect?.(mode);
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text[0] === "\ufeff" ? text.slice(1) : text);
    return true;
  } catch {
    return false;
  }
}
