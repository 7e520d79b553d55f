import { lend, take, write, writeText } from "./arena.ts";
import { type Binary, bytesOfEither } from "./bytes.ts";
import { env } from "./env.ts";
import { requireHost } from "./loading.ts";
import { freePostponed } from "./postponed.ts";
import { decodeUtf8 } from "./utf8.ts";

export interface HttpRequest {
  url: string;
  method?: string;
  headers?: Record<string, string | number | boolean>;
}

export interface HttpResponse<Body> {
  status: number;
  /** Empty unless the host chooses to show them. */
  headers: Record<string, string>;
  body: Body;
}

/** The request as hosts read it. They trap on any other shape, so it is checked here. */
function requestJson(request: HttpRequest): string {
  if (typeof request?.url !== "string") throw new TypeError("Http.request takes an object with a url string");
  const headers = Object.entries(request.headers ?? {}).filter(([, value]) => value !== undefined && value !== null);
  return JSON.stringify({
    url: request.url,
    method: String(request.method ?? "GET").toUpperCase(),
    headers: Object.fromEntries(headers.map(([name, value]) => [name, String(value)])),
  });
}

/** Sends a request through the host, and waits for the whole answer. */
export function requestBytes(request: HttpRequest, body?: Uint8Array): HttpResponse<Uint8Array<ArrayBuffer>> {
  requireHost("An HTTP request");
  freePostponed(); // a response may need all of the arena
  const answer = take(lend("http_request", writeText(requestJson(request)), body?.length ? write(body) : 0n));
  const status = Number(BigInt.asIntN(32, env("http_status_code")));
  const headers = take(env("http_headers"));
  return { status, headers: headers?.length ? JSON.parse(decodeUtf8(headers)) : {}, body: answer ?? new Uint8Array() };
}

/** HTTP through the host, which decides where a module may go. */
export const Http = {
  request(request: HttpRequest, body?: string | Binary | null): HttpResponse<string> {
    const response = requestBytes(request, bytesOfEither(body ?? "", "Http.request"));
    return { ...response, body: decodeUtf8(response.body) };
  },
};
