import type { Pairs } from "../convert.ts";
import { Body, type BodyInit, hasBody, takeBody } from "./body.ts";
import { Headers } from "./headers.ts";
import { URL } from "../url/url.ts";

export const statusesWithoutBody = [204, 205, 304];

interface ResponseInit {
  status?: number;
  statusText?: string;
  headers?: Pairs;
}

/** https://fetch.spec.whatwg.org/#response-class */
export class Response extends Body {
  // The bundler renames a class that mentions itself.
  static override readonly name: string = "Response";

  readonly status: number;
  readonly statusText: string;
  readonly type: string = "default";
  readonly url: string = "";
  readonly redirected = false;

  static json(data: unknown, init?: ResponseInit): Response {
    const text: string | undefined = JSON.stringify(data);
    if (text === undefined) throw new TypeError("Response.json needs a value that JSON can hold");
    const headers = new Headers(init?.headers);
    if (!headers.has("content-type")) headers.set("content-type", "application/json");
    return new Response(text, { status: init?.status, statusText: init?.statusText, headers });
  }

  static redirect(url: string | URL, status: number = 302): Response {
    const location = new URL(url).href;
    if (![301, 302, 303, 307, 308].includes(status)) throw new RangeError(`${status} is not the status of a redirect`);
    return new Response(null, { status, headers: { location } });
  }

  static error(): Response {
    return Object.assign(new Response(), { status: 0, type: "error" });
  }

  constructor(body?: BodyInit | null, init?: ResponseInit) {
    super(body, new Headers(init?.headers));
    this.status = Math.trunc(init?.status ?? 200);
    this.statusText = `${init?.statusText ?? ""}`;
    if (!(this.status >= 200 && this.status <= 599)) throw new RangeError(`A status must be from 200 to 599, not ${init?.status}`);
    if (hasBody(this) && statusesWithoutBody.includes(this.status)) {
      throw new TypeError(`A response with the status ${this.status} cannot have a body`);
    }
  }

  get ok(): boolean {
    return this.status >= 200 && this.status <= 299;
  }

  clone(): Response {
    const { status, statusText, type, url, headers } = this;
    return Object.assign(new Response(takeBody(this, { keep: true }), { headers }), { status, statusText, type, url });
  }

  get [Symbol.toStringTag](): string {
    return "Response";
  }
}
