// Takes the place of guest/web/fetch/platform.ts, with what either compiler has.

import type * as extism from "../../extism/http.ts";
import type * as web from "../../web/fetch/platform.ts";
import { bytesHook } from "../../web/hooks.ts";
import { decodeUtf8, encodeUtf8 } from "./utf8.ts";

declare const self: typeof web;
declare const Http: typeof extism.Http & Record<symbol, typeof web.requestBytes | undefined>;

export const URL = self.URL;
export const URLSearchParams = self.URLSearchParams;

/** The Http of extism-js takes only text, and sends no body at all in place of bytes. */
const requestAsText: typeof web.requestBytes = (request, body = new Uint8Array()) => {
  const text = decodeUtf8(body);
  if (text.includes("\ufffd") && encodeUtf8(text).some((byte, index) => byte !== body[index])) {
    throw new TypeError("A module built by extism-js can send only a body that is UTF-8 text; build it with the embedded compiler");
  }
  const answer = text ? Http.request(request, text) : Http.request(request);
  return { status: answer.status, headers: answer.headers ?? {}, body: encodeUtf8(answer.body) };
};

export const requestBytes = Http[bytesHook] ?? requestAsText;
