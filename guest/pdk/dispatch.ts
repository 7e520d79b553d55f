// The generated entry adds each handler here, and exports handleTool and handleRoute.
import { withinCall } from "../layer/within-call.ts";
import { createContext } from "./context.ts";
import { describe, encodeRouteResponse, encodeToolResult } from "./results.ts";
import type { InitHandler, PdkSession, RouteHandler, RouteMethod, ToolHandler } from "./types.d.ts";
import { type RouteCall, type ToolCall, readCall, writeAnswer } from "./wire.ts";

type Exports = Record<string, unknown>;

const methods: RouteMethod[] = ["GET", "POST", "PUT", "PATCH", "DELETE"];
const tools = new Map<string, ToolHandler>();
const routes = new Map<string, RouteHandler>();
let init: InitHandler | undefined;
let state: unknown;
let session: PdkSession;
const ctx = createContext(() => ({ ...session }));

function requireFunction<Handler>(value: unknown, name: string): Handler {
  if (typeof value !== "function") throw new TypeError(`${name} is ${describe(value)}, not a function`);
  return value as Handler;
}

export function addTool(name: string, handler: unknown): void {
  tools.set(name, requireFunction(handler, "the default export"));
}

export function addRoute(file: string, exported: Exports): void {
  for (const method of methods) {
    if (method in exported) routes.set(`${method} ${file}`, requireFunction(exported[method], method));
  }
}

/** `init` is a named export, a member of the default export, or the default export itself. */
export function addLifecycle(exported: Exports): void {
  const owner = ("init" in exported ? exported : Object(exported.default)) as Exports;
  if ("init" in owner) init = requireFunction<InitHandler>(owner.init, "init").bind(owner);
  else if (typeof exported.default === "function") init = exported.default as InitHandler;
}

async function serve(caller: PdkSession, answer: () => Promise<string>): Promise<number> {
  session = caller;
  const json = await withinCall(async () => {
    if (init) {
      // An init that fails is tried again by the next call, so that one caller's trouble is not everyone's.
      state = await init(ctx);
      init = undefined;
    }
    return answer();
  });
  // A call that never settled can be woken by a later one, whose answer it must not replace.
  if (session === caller) writeAnswer(json);
  return 0;
}

export function handleTool(): Promise<number> {
  const call = readCall<ToolCall>();
  const handler = tools.get(call.tool);
  if (!handler) throw new Error(`the tool ${call.tool} has no handler; add src/tools/${call.tool}.ts`);
  return serve(call.session, async () => encodeToolResult(`the tool ${call.tool}`, await handler(call.args ?? {}, ctx)));
}

export function handleRoute(): Promise<number> {
  const { file, ...request } = readCall<RouteCall>();
  const handler = routes.get(`${request.method} ${file}`);
  if (!handler) throw new Error(`${file} has no handler for ${request.method}`);
  request.path ??= [];
  request.query ??= {};
  return serve({ ...request.session }, async () => encodeRouteResponse(`${request.method} in ${file}`, await handler(request, state)));
}
