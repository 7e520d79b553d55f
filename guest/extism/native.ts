// The primitives of guest/web/primitives.ts, on our engine.

import type { Engine, LogLevel } from "../web/primitives.ts";
import { lend, writeText } from "./arena.ts";
import { engine } from "./engine.ts";
import { requestBytes } from "./http.ts";
import { isLoading, keepLog } from "./loading.ts";
import { forbidOverflow } from "./overflow.ts";
import { Sha } from "./sha.ts";
import { decodeUtf8, encodeUtf8 } from "./utf8.ts";

declare function atob(base64: string): string;
declare function btoa(binary: string): string;

export function log(level: LogLevel, text: string): void {
  if (isLoading()) keepLog(level, text);
  else lend(`log_${level}`, writeText(text));
}

export const native: Engine = {
  isLoading,
  log,
  encodeUtf8,
  decodeUtf8,
  atob,
  btoa,
  hasJobs: () => engine.isJobPending() !== 0,
  forbidOverflow,
  startSha: (name) => new Sha(name),

  randomBytes(length) {
    const bytes = new Uint8Array(length);
    engine.random(bytes);
    return bytes;
  },

  request(head, text) {
    const answer = requestBytes(head, encodeUtf8(text));
    let isText = true;
    const body = decodeUtf8(answer.body, () => (isText = false));
    return isText ? { ...answer, body } : undefined;
  },

  sleep(milliseconds) {
    // The glue trusts its argument.
    if (milliseconds > 0) engine.pause(Math.ceil(Math.min(milliseconds, 2 ** 31) * 1e6));
  },
};
