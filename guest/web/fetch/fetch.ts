import { requestBytes } from "../../extism/http.ts";
import { encodeUtf8 } from "../../extism/native.ts";
import { fromCodeUnits } from "../encoding/units.ts";
import type { URL } from "../url/url.ts";
import { readBody } from "./body.ts";
import { Request, type RequestInit } from "./request.ts";
import { Response } from "./response.ts";

/** Sends a request through the host, and waits for the whole answer. */
export async function fetch(input: string | URL | Request, init?: RequestInit): Promise<Response> {
  const request = new Request(input, init);
  request.signal.throwIfAborted();
  const [url] = request.url.split("#", 1);
  // The host ends the instance on any other scheme.
  if (!/^https?:/.test(url)) throw new TypeError(`fetch reaches only http and https URLs, not ${url.split(":", 1)[0]}`);

  const headers = Object.fromEntries(request.headers);
  const answer = requestBytes({ url, method: request.method, headers }, readBody(request) ?? undefined);
  const response = new Response(answer.body);
  // A header's value is bytes, one to a character, but the host has read them as UTF-8.
  for (const [name, value] of Object.entries(answer.headers)) response.headers.append(name, fromCodeUnits(encodeUtf8(value)));
  // A server may answer with a status that the constructor would refuse.
  return Object.assign(response, { status: answer.status, url, type: "basic" });
}
