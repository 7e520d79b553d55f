import type { Pairs } from "../convert.ts";
import { AbortSignal } from "../events/abort.ts";
import { Body, type BodyInit, hasBody, takeBody } from "./body.ts";
import { Headers, isToken } from "./headers.ts";
import { URL } from "../url/url.ts";

/** The options of a request that mean something in the guest. Others are accepted and ignored. */
export interface RequestInit {
  method?: string;
  headers?: Pairs;
  body?: BodyInit | null;
  signal?: AbortSignal | null;
  /** Node asks for it with a stream as the body. */
  duplex?: "half";
}

/** https://fetch.spec.whatwg.org/#request-class */
export class Request extends Body {
  // The bundler renames a class that mentions itself.
  static override readonly name: string = "Request";

  readonly url: string;
  readonly method: string;
  readonly signal: AbortSignal;

  constructor(input: string | URL | Request, init?: RequestInit) {
    const original = input instanceof Request ? input : undefined;
    const body = init?.body ?? (original && takeBody(original));
    super(body, new Headers(init?.headers ?? original?.headers));
    this.url = checkUrl(original?.url ?? `${input}`);
    this.method = normalizeMethod(`${init?.method ?? original?.method ?? "GET"}`);
    this.signal = init?.signal ?? original?.signal ?? new AbortSignal();
    if (hasBody(this) && (this.method === "GET" || this.method === "HEAD")) {
      throw new TypeError(`A ${this.method} request cannot have a body; give it a method such as "POST"`);
    }
  }

  clone(): Request {
    return new Request(this, { body: takeBody(this, { keep: true }) });
  }

  get [Symbol.toStringTag](): string {
    return "Request";
  }
}

function checkUrl(text: string): string {
  const url = URL.parse(text);
  if (!url) throw new TypeError(`A request needs an absolute URL, not ${JSON.stringify(text)}`);
  if (url.username || url.password) throw new TypeError("A request's URL cannot hold credentials; send an Authorization header");
  return url.href;
}

function normalizeMethod(method: string): string {
  if (!isToken(method) || /^(?:connect|trace|track)$/i.test(method)) {
    throw new TypeError(`A request cannot have the method ${JSON.stringify(method)}`);
  }
  return /^(?:delete|get|head|options|post|put)$/i.test(method) ? method.toUpperCase() : method;
}
