// The module "neuralis:test". templates/editor/test.d.ts has its types.
import { type TestSession, checkSession } from "./test-registry.ts";
import { askRunner } from "./test-runner.ts";

export { afterEach, beforeEach, describe, test } from "./test-registry.ts";
export { ctx } from "./test-runner.ts";

export async function callTool(name: string, args?: unknown, session?: TestSession): Promise<unknown> {
  if (typeof name !== "string") throw new TypeError("callTool takes a tool's name, and then its arguments");
  return askRunner("callTool", { name, payload: args, session: checkSession(session) });
}

export async function callRoute(method: string, path: string, body?: unknown, session?: TestSession): Promise<unknown> {
  if (typeof method !== "string" || typeof path !== "string") throw new TypeError("callRoute takes a method and a path, and then any body");
  return askRunner("callRoute", { method, name: path, payload: body, session: checkSession(session) });
}

export const sentRequests = (): unknown => askRunner("sentRequests", {});

export const sentRouteCalls = (): unknown => askRunner("sentRouteCalls", {});
