// What a package's bundle exports. A dispatcher calls these: the host's through the thin files of portable source, ours directly.
import type { Shared } from "../layer/shared.d.ts";
import { init, routeHandler, toolHandler } from "./handlers.ts";
import { checkRouteResponse, checkToolResult } from "./results.ts";
import type { PdkContext, RouteMethod, RouteRequest, RouteResponse, ToolResult } from "./types.d.ts";

export { addLifecycle, addRoute, addTool } from "./handlers.ts";

declare const __neuralis: Shared;

export async function callInit(ctx: PdkContext): Promise<unknown> {
  const work = async (own: PdkContext): Promise<unknown> => init && __neuralis.withinInit(() => init?.(own));
  return await (__neuralis.guard?.init(work, ctx) ?? work(ctx));
}

export async function callTool(name: string, args: Record<string, unknown> | undefined, ctx: PdkContext): Promise<ToolResult> {
  const work = async (own: PdkContext): Promise<ToolResult> =>
    checkToolResult(`the tool ${name}`, await __neuralis.withinCall(() => toolHandler(name)(args ?? {}, own)));
  return await (__neuralis.guard?.tool(work, ctx) ?? work(ctx));
}

export async function callRoute(file: string, method: RouteMethod, given: RouteRequest, state: unknown): Promise<RouteResponse> {
  const request = { ...given, method, path: given.path ?? [], query: given.query ?? {} };
  const work = async (): Promise<RouteResponse> =>
    checkRouteResponse(`${method} in ${file}`, await __neuralis.withinCall(() => routeHandler(file, method)(request, state)));
  return await (__neuralis.guard?.route(work, request.session) ?? work());
}
