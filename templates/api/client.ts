// Sends the requests that operations.ts describes. Written by `neuralis add api`; --sync renews it unless you have edited it.
import type { PdkContext, ToolResult } from "@neuralis/package-system/pdk-guest";
import { hasSecret, secret } from "neuralis:secrets";
import { checkHeader, encodeRequest, type Message, type Shape } from "./encode.ts";

/** The most of an answer that a model gets, in characters. */
const MAX_ANSWER = 20_000;
/** The waits before a read is tried again, in milliseconds. A guest sees no response headers, so no Retry-After. */
const RETRY_WAITS = [500, 2000];
const RETRY_STATUSES = [429, 502, 503];

export type Login =
  | { kind: "bearer" | "basic" }
  | { kind: "header" | "query" | "cookie"; name: string }
  | { kind: "oauth"; tokenUrl: string };

export interface Operation extends Shape {
  method: string;
  server?: string;
  /** The ways to log in, each a list of secrets. The first whose secrets are all set is taken. */
  security?: string[][];
  scopes?: string[];
  retry?: boolean;
}

export interface Answer<T = unknown> {
  /** Whether the status is below 400. */
  ok: boolean;
  /** 0 if nothing was sent; the text then says why. */
  status: number;
  text: string;
  /** Parses the text. The type is the document's word for a success, and is not checked. */
  json(): T;
}

export type Call<Args, T> = (args: Args, ctx: PdkContext) => Promise<Answer<T>>;

/** Turns an answer into a tool's result, of at most `limit` characters and a line that says so. */
export function toResult(answer: Pick<Answer, "ok" | "status" | "text">, limit: number = MAX_ANSWER): ToolResult {
  let { text } = answer;
  if (text.length > limit) {
    // The cut moves to the start of a word, since half of a key would pass every mask.
    const head = text.slice(0, limit);
    const halfWord = /[\s",>]([^\s",>]*)$/.exec(head.slice(-256))?.[1] ?? "";
    const kept = head.slice(0, head.length - halfWord.length).replace(/[\ud800-\udbff]$/, "");
    text = `${kept}\n[Cut to the first ${kept.length} of ${text.length} characters. Ask for less, as with a filter or a smaller page.]`;
  }
  if (answer.status > 0 && (!answer.ok || text === "")) text = `HTTP ${answer.status}: ${text || "no body"}`;
  return { content: [{ type: "text", text }], isError: !answer.ok };
}

/** Returns the function that makes an operation callable. `logins` is by the name of the secret. */
export function connect(server: string, logins: Record<string, Login>): <Args extends object, T>(operation: Operation) => Call<Args, T> {
  return (operation) => async (args, ctx) => {
    const keys: string[] = [];
    let message: Message;
    try {
      message = encodeRequest(operation, args);
      const choices = operation.security ?? [];
      // If none is complete, secret() says what the first one lacks.
      for (const name of choices.find((names) => names.every((one) => hasSecret(ctx, one))) ?? choices[0] ?? []) {
        const value = secret(ctx, name);
        // In KEY: and KEY:X, which many APIs take as a basic login, the key is the user's name.
        keys.push(value, value.slice(value.indexOf(":") + 1), value.replace(/:.?$/, ""));
        keys.push(await logIn(message, logins[name]!, value, operation.scopes ?? []));
      }
    } catch (error) {
      return answerOf(0, `The request was not sent: ${(error as Error).message}`, keys);
    }
    const response = await send(operation, operation.server ?? server, message);
    if (response.status === 401) tokens.clear();
    return answerOf(response.status, await response.text(), keys);
  };
}

/** Some APIs repeat a key in their answer, which a model must not see. */
function answerOf<T>(status: number, body: string, keys: string[]): Answer<T> {
  const spellings = keys.filter((key) => key.length >= 8).flatMap((key) => {
    const inJSON = JSON.stringify(key).slice(1, -1);
    return [key, encodeURIComponent(key), inJSON, inJSON.replaceAll("/", "\\/")];
  });
  const text = spellings.reduce((masked, key) => masked.replaceAll(key, "[secret]"), body);
  return { ok: status > 0 && status < 400, status, text, json: () => JSON.parse(text) as T };
}

async function send({ method, retry }: Operation, server: string, { path, query, cookies, headers, body }: Message): Promise<Response> {
  const url = server + path + (query.length > 0 ? (path.includes("?") ? "&" : "?") + query.join("&") : "");
  if (cookies.length > 0) headers.set("cookie", cookies.join("; "));
  for (const wait of retry ? RETRY_WAITS : []) {
    const response = await fetch(url, { method, headers, body });
    if (!RETRY_STATUSES.includes(response.status)) return response;
    await new Promise<void>((resolve) => setTimeout(resolve, wait));
  }
  return fetch(url, { method, headers, body });
}

/** Adds a secret to the request, and returns the form in which it is sent. */
async function logIn(message: Message, login: Login, value: string, scopes: string[]): Promise<string> {
  if (login.kind === "query" || login.kind === "cookie") {
    const list = login.kind === "query" ? "query" : "cookies";
    const start = `${encodeURIComponent(login.name)}=`;
    if (login.kind === "cookie" && !/^[!#-+\--:<-~]+$/.test(value)) throw new Error("the secret has a character that a cookie cannot hold");
    // An object's keys become names too, and none may stand in for the login.
    message[list] = message[list].filter((pair) => !pair.startsWith(start));
    message[list].push(start + (login.kind === "query" ? encodeURIComponent(value) : value));
    return value;
  }
  if (login.kind === "header") {
    message.headers.set(login.name, checkHeader("the secret", value));
    return value;
  }
  const sent = login.kind === "oauth" ? await accessToken(login.tokenUrl, value, scopes) : login.kind === "basic" ? base64(value) : value;
  message.headers.set("authorization", `${login.kind === "basic" ? "Basic" : "Bearer"} ${checkHeader("the secret", sent)}`);
  return sent;
}

function base64(text: string): string {
  return btoa(String.fromCharCode(...new TextEncoder().encode(text)));
}

/** Access tokens, in memory only. One instance may serve several projects, so the key holds the client's own secret. */
const tokens = new Map<string, { value: string; expires: number }>();

/** Gets a token by OAuth's client credentials. `client` is CLIENT_ID:CLIENT_SECRET. */
async function accessToken(url: string, client: string, scopes: string[]): Promise<string> {
  const key = JSON.stringify([url, client, scopes]);
  const known = tokens.get(key);
  if (known && known.expires > Date.now()) return known.value;

  const colon = client.indexOf(":");
  if (colon < 0) throw new Error("the secret must be CLIENT_ID:CLIENT_SECRET");
  const login = base64(`${encodeURIComponent(client.slice(0, colon))}:${encodeURIComponent(client.slice(colon + 1))}`);
  const response = await fetch(url, {
    method: "POST",
    headers: { accept: "application/json", authorization: `Basic ${login}`, "content-type": "application/x-www-form-urlencoded" },
    body: `grant_type=client_credentials${scopes.length > 0 ? `&scope=${encodeURIComponent(scopes.join(" "))}` : ""}`,
  });
  const grant = (await response.json().catch(() => null)) as { access_token?: unknown; expires_in?: unknown; error?: unknown } | null;
  if (!response.ok || typeof grant?.access_token !== "string") {
    throw new Error(`${url} gave no access token: HTTP ${response.status} ${String(grant?.error ?? "")}`.trim());
  }
  const seconds = (Number(grant.expires_in) || 300) - 30;
  tokens.set(key, { value: grant.access_token, expires: Date.now() + seconds * 1000 });
  return grant.access_token;
}
