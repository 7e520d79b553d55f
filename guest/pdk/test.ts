// The module "neuralis:test". templates/editor/test.d.ts has its types.
import type * as Expect from "../layer/expect/expect.ts";
import { type TestSession, checkSession } from "./test-registry.ts";
import { askRunner, unfinishedAssertions } from "./test-runner.ts";

export { afterEach, beforeEach, describe, test, test as it } from "./test-registry.ts";
export { ctx } from "./test-runner.ts";

declare const __neuralis: { modules: { "#expect": typeof Expect } };

// Marked as pure, so that a file that does not use it is built without the library.
export const expect = /* @__PURE__ */ ((): unknown => __neuralis.modules["#expect"].createExpect(unfinishedAssertions))();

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

/** A replacer for JSON.stringify, which would drop a function, and write {} for a RegExp or a Map. */
function refuseNonJson(key: string, value: unknown): unknown {
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  const isPlain = /^(Object|Array|String|Number|Boolean|Null|Undefined)$/.test(kind);
  if (isPlain && !(value instanceof Object && "asymmetricMatch" in value)) return value;
  const found = isPlain ? "a matcher of expect" : `of the type ${kind}`;
  throw new TypeError(`a mock is plain JSON, and ${key ? JSON.stringify(key) : "this one"} is ${found}; to match a text, use { $contains: "…" } or { $matches: "…" }`);
}

function addMock(caller: string, mocks: unknown[]): void {
  if (mocks.length !== 1 || mocks[0] === undefined) throw new TypeError(`${caller} takes one mock, written as in testing.json`);
  askRunner(caller, { payload: JSON.parse(JSON.stringify(mocks[0], refuseNonJson)), stack: new Error().stack });
}

export const mockHttp = (...mocks: unknown[]): void => addMock("mockHttp", mocks);

export const mockRoute = (...mocks: unknown[]): void => addMock("mockRoute", mocks);
