// The dispatcher of our own wire format. The generated entry exports handleTool and handleRoute.
import { withinCall } from "../layer/within-call.ts";
import { createContext } from "./context.ts";
import { init, routeHandler, toolHandler } from "./handlers.ts";
import { warnOfRouteResponse, warnOfToolResult } from "./malformed.ts";
import { encodeRouteResponse, encodeToolResult } from "./results.ts";
import type { PdkSession, RouteResponse, ToolResult } from "./types.d.ts";
import { type RouteCall, type ToolCall, readCall, writeAnswer, writeFailure } from "./wire.ts";

export { addLifecycle, addRoute, addTool } from "./handlers.ts";

let started = false;
let state: unknown;
let session: PdkSession;
const ctx = createContext(() => ({ ...session }));

async function serve(caller: PdkSession, answer: () => Promise<string>): Promise<number> {
  session = caller;
  const work = async (): Promise<string> => {
    if (init && !started) {
      // An init that fails is tried again by the next call, so that one caller's trouble is not everyone's.
      state = await init(ctx);
      started = true;
    }
    return answer();
  };
  try {
    const json = await withinCall(work);
    // A call that never settled can be woken by a later one, whose answer it must not replace.
    if (session === caller) writeAnswer(json);
    return 0;
  } catch (thrown) {
    if (session === caller) writeFailure(thrown);
    throw thrown;
  }
}

export function handleTool(): Promise<number> {
  const call = readCall<ToolCall>();
  const handler = toolHandler(call.tool);
  return serve(call.session, async () => {
    const name = `the tool ${call.tool}`;
    const result: unknown = await handler(call.args ?? {}, ctx);
    const json = encodeToolResult(name, result);
    warnOfToolResult(name, result as ToolResult);
    return json;
  });
}

export function handleRoute(): Promise<number> {
  const { file, ...request } = readCall<RouteCall>();
  const handler = routeHandler(file, request.method);
  request.path ??= [];
  request.query ??= {};
  return serve({ ...request.session }, async () => {
    const name = `${request.method} in ${file}`;
    const result: unknown = await handler(request, state);
    const json = encodeRouteResponse(name, result);
    warnOfRouteResponse(name, result as RouteResponse);
    return json;
  });
}
