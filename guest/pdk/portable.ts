// What a package's bundle exports. A dispatcher calls these: the host's through the thin files of portable source, ours directly.
import type { Shared } from "../layer/shared.d.ts";
import { init, routeHandler, toolHandler } from "./handlers.ts";
import { checkRouteResponse, checkToolResult } from "./results.ts";
import type { PdkContext, RouteMethod, RouteRequest, RouteResponse, ToolResult } from "./types.d.ts";

export { addLifecycle, addRoute, addTool } from "./handlers.ts";

declare const __neuralis: Shared;

export async function callInit(ctx: PdkContext): Promise<unknown> {
  return init && __neuralis.withinInit(() => init?.(ctx));
}

export async function callTool(name: string, args: Record<string, unknown> | undefined, ctx: PdkContext): Promise<ToolResult> {
  return checkToolResult(`the tool ${name}`, await __neuralis.withinCall(() => toolHandler(name)(args ?? {}, ctx)));
}

export async function callRoute(file: string, method: RouteMethod, given: RouteRequest, state: unknown): Promise<RouteResponse> {
  const request = { ...given, method, path: given.path ?? [], query: given.query ?? {} };
  return checkRouteResponse(`${method} in ${file}`, await __neuralis.withinCall(() => routeHandler(file, method)(request, state)));
}
