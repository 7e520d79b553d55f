/** For a `*.test.ts` file that `neuralis test` runs in the sandbox. */
declare module "neuralis:test" {
  import type { PdkContext, PdkSession, RouteMethod, RouteResponse, ToolResult } from "@neuralis/package-system/pdk-guest";

  /** Who calls. What it leaves out comes from the scenario. */
  export interface TestSession extends Partial<PdkSession> {
    features?: string[];
  }

  export interface TestOptions {
    /** One of testing.json. The default is that of the enclosing `describe`, else `default_scenario`. */
    scenario?: string;
    session?: TestSession;
  }

  /** Declares a test. It gets fresh instances and fresh data, and fails by throwing. */
  export function test(name: string, run: () => unknown): void;
  export function test(name: string, options: TestOptions, run: () => unknown): void;

  /** Groups the tests and hooks that its function declares. */
  export function describe(name: string, declare: () => void): void;
  export function describe(name: string, options: TestOptions, declare: () => void): void;

  /** Runs before each test of the enclosing `describe` or file. */
  export function beforeEach(run: () => unknown): void;
  /** Runs after each test of the enclosing `describe` or file, also one that failed. */
  export function afterEach(run: () => unknown): void;

  /** The package's `ctx`, on the running test's data and mocks. */
  export const ctx: PdkContext;

  /** Calls a tool through the host's gates. A refusal or a throw is a result with `isError`. */
  export function callTool<Name extends keyof ToolArgs>(name: Name, args?: ToolArgs[Name], session?: TestSession): Promise<ToolResult>;

  /** Calls a route through the host's gates. The path may carry `?a=b`. */
  export function callRoute<Body = unknown>(
    method: RouteMethod,
    path: string,
    body?: unknown,
    session?: TestSession,
  ): Promise<RouteResponse & { body: Body }>;

  export interface SentRequest {
    method: string;
    url: string;
    /** By lower-case name. */
    headers: Record<string, string>;
    /** Its JSON, or its form's fields, or else its text. */
    body?: unknown;
  }

  /** The HTTP requests of the running test so far, in order. */
  export function sentRequests(): SentRequest[];

  export interface SentRouteCall {
    package: string;
    method: string;
    path: string;
    body?: unknown;
  }

  /** The calls of `ctx.callRoute` and `ctx.fs` in the running test so far, in order. */
  export function sentRouteCalls(): SentRouteCall[];
}
