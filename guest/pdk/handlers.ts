// The package's handlers, as the generated entry adds them. Each dispatcher exports the three add functions.
import { describe } from "./results.ts";
import type { InitHandler, RouteHandler, RouteMethod, ToolHandler } from "./types.d.ts";

type Exports = Record<string, unknown>;

const methods: RouteMethod[] = ["GET", "POST", "PUT", "PATCH", "DELETE"];
const tools = new Map<string, ToolHandler>();
const routes = new Map<string, RouteHandler>();
export let init: InitHandler | undefined;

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

export function toolHandler(name: string): ToolHandler {
  const handler = tools.get(name);
  if (!handler) throw new Error(`the tool ${name} has no handler; add src/tools/${name}.ts`);
  return handler;
}

export function routeHandler(file: string, method: RouteMethod): RouteHandler {
  const handler = routes.get(`${method} ${file}`);
  if (!handler) throw new Error(`${file} has no handler for ${method}`);
  return handler;
}
