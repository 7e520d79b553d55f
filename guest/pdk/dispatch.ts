// The dispatcher of our own wire format. It is a script of its own, which calls a package's bundle as a host's dispatcher does.
import "./local.ts";
import type { Shared } from "../layer/shared.d.ts";
import { describeCauses } from "./causes.ts";
import { createContext } from "./context.ts";
import { warnOfToolResult } from "./malformed.ts";
import { tryPendingTimers, watchPendingTimers } from "./pending-timers.ts";
import type * as portable from "./portable.ts";
import { toJson } from "./results.ts";
import type { PdkSession } from "./types.d.ts";
import { type RouteCall, type ToolCall, ask, readCall, writeAnswer, writeFailure } from "./wire.ts";

declare const __neuralis: Shared;

let bundle: typeof portable;
let started = false;
let state: unknown;
let session: PdkSession;
const ctx = createContext(() => ({ ...session }));

/** The causes of an error that has lost them to the guard of secrets. */
const scrubbedCauses = new WeakMap<object, string>();
__neuralis.keepCauses = (scrubbed, original, scrub) => void scrubbedCauses.set(scrubbed, describeCauses(original, __neuralis.framesOf, scrub));

/** Causes go to the log alone, so they are not part of the failure. */
function logCauses(thrown: unknown): void {
  const message = scrubbedCauses.get(thrown as object) ?? describeCauses(thrown, __neuralis.framesOf);
  if (message) ask("write_log", { level: "causes", message: message.toWellFormed(), data: undefined });
}

async function answer(caller: PdkSession, work: () => Promise<string>): Promise<number> {
  session = caller;
  try {
    if (!started) {
      // An init that fails is tried again by the next call, so that one caller's trouble is not everyone's.
      state = await bundle.callInit(ctx);
      started = true;
    }
    const json = await work();
    // A call that never settled can be woken by a later one, whose answer it must not replace.
    if (session !== caller) return 0;
    writeAnswer(json);
    watchPendingTimers();
    return 0;
  } catch (thrown) {
    if (session === caller) {
      logCauses(thrown);
      writeFailure(thrown);
    }
    throw thrown;
  }
}

function handleTool(): Promise<number> {
  const call = readCall<ToolCall | null>();
  if (!call) return tryPendingTimers();
  return answer(call.session, async () => {
    const name = `the tool ${call.tool}`;
    const result = await bundle.callTool(call.tool, call.args, ctx);
    const json = toJson(name, result);
    warnOfToolResult(name, result);
    return json;
  });
}

function handleRoute(): Promise<number> {
  const { file, ...request } = readCall<RouteCall>();
  return answer({ ...request.session }, async () => {
    const name = `${request.method} in ${file}`;
    const response = await bundle.callRoute(file, request.method, request, state);
    return toJson(name, response);
  });
}

/** Returns the module's exports, for a bundle that has loaded. */
export function serve(loaded: typeof portable): Record<string, () => Promise<number>> {
  bundle = loaded;
  return { handleRoute, handleTool };
}
