import type { Pairs } from "../convert.ts";
import { AbortSignal } from "../events/abort.ts";
import { Body, type BodyInit, hasBody, takeBody } from "./body.ts";
import { Headers, isToken } from "./headers.ts";
import { URL } from "../url/url.ts";

/** The options of a request that mean something in the guest. Those for a browser's cache and cookies change nothing. */
export interface RequestInit {
  method?: string;
  headers?: Pairs;
  body?: BodyInit | null;
  signal?: AbortSignal | null;
  /** A host follows every redirect. With "manual" or "error", a local call fails if one comes. */
  redirect?: "follow" | "manual" | "error";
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
  readonly redirect: "follow" | "manual" | "error";

  constructor(input: string | URL | Request, init?: RequestInit) {
    const original = input instanceof Request ? input : undefined;
    const body = init?.body ?? (original && takeBody(original));
    super(body, new Headers(init?.headers ?? original?.headers));
    this.url = checkUrl(original?.url ?? `${input}`);
    this.method = normalizeMethod(`${init?.method ?? original?.method ?? "GET"}`);
    this.signal = init?.signal ?? original?.signal ?? new AbortSignal();
    this.redirect = init?.redirect ?? original?.redirect ?? "follow";
    if (!["follow", "manual", "error"].includes(this.redirect)) throw new TypeError(`redirect must be "follow", "manual" or "error", not "${this.redirect}"`);
    refuseUnhonoured(init ?? {});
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

function refuseUnhonoured({ integrity, dispatcher, referrer }: { integrity?: unknown; dispatcher?: unknown; referrer?: unknown } & RequestInit): void {
  // Node sends a referrer only if it is a web address.
  const name = integrity ? "integrity" : dispatcher ? "dispatcher" : /^https?:/i.test(`${referrer}`) && "referrer";
  if (name) throw new TypeError(`The option ${name} of a request is not available in the sandbox`);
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
