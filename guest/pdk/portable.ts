// What the thin files of portable source call. The host's own dispatcher calls those, with its own ctx.
import { withinCall } from "../layer/within-call.ts";
import { init, routeHandler, toolHandler } from "./handlers.ts";
import { checkRouteResponse, checkToolResult } from "./results.ts";
import type { PdkContext, RouteMethod, RouteRequest, RouteResponse, ToolResult } from "./types.d.ts";

export { addLifecycle, addRoute, addTool } from "./handlers.ts";

export async function callInit(ctx: PdkContext): Promise<unknown> {
  return withinCall(() => init?.(ctx));
}

export async function callTool(name: string, args: Record<string, unknown> | undefined, ctx: PdkContext): Promise<ToolResult> {
  return checkToolResult(`the tool ${name}`, await withinCall(() => toolHandler(name)(args ?? {}, ctx)));
}

export async function callRoute(file: string, method: RouteMethod, given: RouteRequest, state: unknown): Promise<RouteResponse> {
  const request = { ...given, method, path: given.path ?? [], query: given.query ?? {} };
  return checkRouteResponse(`${method} in ${file}`, await withinCall(() => routeHandler(file, method)(request, state)));
}
