// The dispatcher of our own wire format. The generated entry exports handleTool and handleRoute.
import { withinCall } from "../layer/within-call.ts";
import { createContext } from "./context.ts";
import { init, routeHandler, toolHandler } from "./handlers.ts";
import { encodeRouteResponse, encodeToolResult } from "./results.ts";
import type { PdkSession } from "./types.d.ts";
import { type RouteCall, type ToolCall, readCall, writeAnswer } from "./wire.ts";

export { addLifecycle, addRoute, addTool } from "./handlers.ts";

let started = false;
let state: unknown;
let session: PdkSession;
const ctx = createContext(() => ({ ...session }));

async function serve(caller: PdkSession, answer: () => Promise<string>): Promise<number> {
  session = caller;
  const json = await withinCall(async () => {
    if (init && !started) {
      // An init that fails is tried again by the next call, so that one caller's trouble is not everyone's.
      state = await init(ctx);
      started = true;
    }
    return answer();
  });
  // A call that never settled can be woken by a later one, whose answer it must not replace.
  if (session === caller) writeAnswer(json);
  return 0;
}

export function handleTool(): Promise<number> {
  const call = readCall<ToolCall>();
  const handler = toolHandler(call.tool);
  return serve(call.session, async () => encodeToolResult(`the tool ${call.tool}`, await handler(call.args ?? {}, ctx)));
}

export function handleRoute(): Promise<number> {
  const { file, ...request } = readCall<RouteCall>();
  const handler = routeHandler(file, request.method);
  request.path ??= [];
  request.query ??= {};
  return serve({ ...request.session }, async () => encodeRouteResponse(`${request.method} in ${file}`, await handler(request, state)));
}
