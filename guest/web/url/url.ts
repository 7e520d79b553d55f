import { toScalarString } from "../convert.ts";
import { splitPort } from "./host.ts";
import { parseUrl } from "./parse.ts";
import { percentEncode, userinfoSet } from "./percent.ts";
import {
  isSpecial,
  normalizeSlashes,
  serialize,
  serializeHost,
  serializePath,
  setFragment,
  setHost,
  setPath,
  setPort,
  setQuery,
  stripBreaks,
  type UrlRecord,
} from "./record.ts";
import { bindToQuery, URLSearchParams } from "./search-params.ts";

/** https://url.spec.whatwg.org/#url-class. Every setter but href ignores a value that does not fit. */
export class URL {
  // The bundler renames a class that mentions itself.
  static readonly name: string = "URL";

  #url: UrlRecord;
  #searchParams: URLSearchParams | undefined;
  /** The parameters, while they are ahead of the query. Writing it out at each change would be quadratic. */
  #changedParams: URLSearchParams | undefined;

  static canParse(input: string | URL, base?: string | URL): boolean {
    return resolve(input, base) !== null;
  }

  static parse(input: string | URL, base?: string | URL): URL | null {
    return URL.canParse(input, base) ? new URL(input, base) : null;
  }

  constructor(input: string | URL, base?: string | URL) {
    this.#url = resolve(input, base) ?? refuse(input);
  }

  get href(): string {
    this.#updateQuery();
    return serialize(this.#url);
  }

  set href(value: string) {
    this.#url = resolve(value) ?? refuse(value);
    this.#bindSearchParams();
  }

  get origin(): string {
    const { scheme } = this.#url;
    if (scheme === "blob") {
      const inner = URL.parse(this.pathname);
      return inner && /^https?:$/.test(inner.protocol) ? inner.origin : "null";
    }
    return isSpecial(scheme) && scheme !== "file" ? `${scheme}://${this.host}` : "null";
  }

  get protocol(): string {
    return `${this.#url.scheme}:`;
  }

  set protocol(value: string) {
    const url = this.#url;
    const scheme = /^[a-z][a-z\d+.-]*(?=:|$)/i.exec(clean(value))?.[0].toLowerCase();
    if (!scheme || isSpecial(scheme) !== isSpecial(url.scheme)) return;
    if ((scheme === "file" && this.#hasCredentialsOrPort()) || (url.scheme === "file" && !url.host)) return;
    url.scheme = scheme;
    // The port may be the new scheme's default.
    setPort(url, url.port);
  }

  get username(): string {
    return this.#url.username;
  }

  set username(value: string) {
    if (this.#takesCredentialsOrPort()) this.#url.username = percentEncode(toScalarString(value), userinfoSet);
  }

  get password(): string {
    return this.#url.password;
  }

  set password(value: string) {
    if (this.#takesCredentialsOrPort()) this.#url.password = percentEncode(toScalarString(value), userinfoSet);
  }

  get host(): string {
    return serializeHost(this.#url);
  }

  set host(value: string) {
    const [host, port] = this.#readHost(value);
    if (port === undefined) this.#changeHost(host);
    else if (host && this.#url.scheme !== "file" && this.#changeHost(host) && port) this.port = port;
  }

  get hostname(): string {
    return this.#url.host ?? "";
  }

  set hostname(value: string) {
    const [host, port] = this.#readHost(value);
    if (port === undefined) this.#changeHost(host);
  }

  get port(): string {
    return this.#url.port;
  }

  set port(value: string) {
    const digits = `${value}` === "" ? "" : /^\d+/.exec(clean(value))?.[0];
    if (digits !== undefined && this.#takesCredentialsOrPort()) setPort(this.#url, digits);
  }

  get pathname(): string {
    return serializePath(this.#url);
  }

  set pathname(value: string) {
    const url = this.#url;
    if (typeof url.path !== "string") setPath(url, normalizeSlashes(url, clean(value)) || (url.host === null ? "/" : ""));
  }

  get search(): string {
    this.#updateQuery();
    return this.#url.query ? `?${this.#url.query}` : "";
  }

  set search(value: string) {
    if (`${value}` === "") this.#url.query = null;
    else setQuery(this.#url, clean(`${value}`.replace(/^\?/, "")));
    this.#bindSearchParams();
  }

  get searchParams(): URLSearchParams {
    if (!this.#searchParams) {
      this.#searchParams = new URLSearchParams();
      this.#bindSearchParams();
    }
    return this.#searchParams;
  }

  get hash(): string {
    return this.#url.fragment ? `#${this.#url.fragment}` : "";
  }

  set hash(value: string) {
    if (`${value}` === "") this.#url.fragment = null;
    else setFragment(this.#url, clean(`${value}`.replace(/^#/, "")));
  }

  toString(): string {
    return this.href;
  }

  toJSON(): string {
    return this.href;
  }

  get [Symbol.toStringTag](): string {
    return "URL";
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return `URL { ${this.href} }`;
  }

  #hasCredentialsOrPort(): boolean {
    return Boolean(this.#url.username || this.#url.password || this.#url.port);
  }

  #takesCredentialsOrPort(): boolean {
    return Boolean(this.#url.host) && this.#url.scheme !== "file";
  }

  #readHost(value: string): [host: string, port?: string] {
    return splitPort(normalizeSlashes(this.#url, clean(value)).split(/[/?#]/, 1)[0]);
  }

  #changeHost(host: string): boolean {
    if (typeof this.#url.path === "string" || (host === "" && this.#hasCredentialsOrPort())) return false;
    return setHost(this.#url, host);
  }

  #bindSearchParams(): void {
    const params = this.#searchParams;
    this.#changedParams = undefined;
    if (params) bindToQuery(params, this.#url.query ?? "", () => (this.#changedParams = params));
  }

  #updateQuery(): void {
    if (this.#changedParams) this.#url.query = this.#changedParams.toString() || null;
    this.#changedParams = undefined;
  }
}

function clean(value: string): string {
  return stripBreaks(toScalarString(value));
}

function resolve(input: string | URL, base?: string | URL): UrlRecord | null {
  const baseRecord = base === undefined ? undefined : parseUrl(toScalarString(base));
  return baseRecord === null ? null : parseUrl(toScalarString(input), baseRecord);
}

// As in Node, the input is not in the message: it may hold a password.
function refuse(input: string | URL): never {
  throw Object.assign(new TypeError("Invalid URL"), { code: "ERR_INVALID_URL", input: `${input}` });
}
