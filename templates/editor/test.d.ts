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

  interface Declare<Args extends readonly unknown[], Result> {
    (name: string, run: (...args: Args) => Result): void;
    (name: string, options: TestOptions, run: (...args: Args) => Result): void;
  }

  interface DeclareEach<Result> extends Declare<[], Result> {
    /** Declares one for each row. In the name, `%s` is the row's next value, `$key` a field of it, and `%#` its index. */
    each<Row extends unknown[] | [unknown]>(rows: readonly Row[]): Declare<Row, Result>;
    each<Row extends readonly unknown[]>(rows: readonly Row[]): Declare<Row, Result>;
    each<Row>(rows: readonly Row[]): Declare<[Row], Result>;
  }

  /** Declares a test. It gets fresh instances and fresh data, and fails by throwing. `skip` and `todo` are reported, and not run. */
  export const test: DeclareEach<unknown> & { skip: DeclareEach<unknown>; todo(name: string): void };
  export const it: typeof test;

  /** Groups the tests and hooks that its function declares. */
  export const describe: DeclareEach<void> & { skip: DeclareEach<void> };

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

  export type MockMatcher = { $contains: string } | { $matches: string } | { $any: true };

  export interface MockResponse {
    /** The default is 200. */
    status?: number;
    body?: unknown;
  }

  export interface HttpMock extends MockResponse {
    url: string | MockMatcher;
    /** The default is GET. */
    method?: string;
    /** What the request's body must match. */
    when?: unknown;
    when_headers?: Record<string, string | MockMatcher>;
    /** Answers that are given in turn. The last repeats. */
    responses?: MockResponse[];
  }

  export interface RouteMock extends MockResponse {
    package: string;
    path: string | MockMatcher;
    /** The default is GET. */
    method?: string;
    /** What the request's body must match. */
    when?: unknown;
    /** Fails the call with `{ok: false, error}`. */
    error?: string;
    /** Answers that are given in turn. The last repeats. */
    responses?: Array<MockResponse & { error?: string }>;
  }

  /** Answers `fetch` and `Http.request` until the test ends. It wins over earlier mocks and the scenario's. */
  export function mockHttp(mock: HttpMock): void;
  /** Answers `ctx.callRoute` and `ctx.fs` until the test ends. It wins over earlier mocks and the scenario's. */
  export function mockRoute(mock: RouteMock): void;

  type Class = abstract new (...args: never[]) => unknown;

  export interface Matchers<Result> {
    not: Matchers<Result>;
    toBe(expected: unknown): Result;
    /** Compares deeply, and ignores keys whose value is `undefined`. */
    toEqual(expected: unknown): Result;
    toStrictEqual(expected: unknown): Result;
    /** The value may have keys that `expected` leaves out, at any depth. */
    toMatchObject(expected: object): Result;
    toMatch(expected: string | RegExp): Result;
    toContain(item: unknown): Result;
    toContainEqual(item: unknown): Result;
    toHaveLength(length: number): Result;
    toHaveProperty(path: string | Array<string | number>, value?: unknown): Result;
    toBeTruthy(): Result;
    toBeFalsy(): Result;
    toBeNull(): Result;
    toBeUndefined(): Result;
    toBeDefined(): Result;
    toBeNaN(): Result;
    toBeTypeOf(type: "bigint" | "boolean" | "function" | "number" | "object" | "string" | "symbol" | "undefined"): Result;
    toBeInstanceOf(type: Class): Result;
    toBeCloseTo(expected: number, digits?: number): Result;
    toBeGreaterThan(bound: number | bigint): Result;
    toBeGreaterThanOrEqual(bound: number | bigint): Result;
    toBeLessThan(bound: number | bigint): Result;
    toBeLessThanOrEqual(bound: number | bigint): Result;
    /** A string is a part of the error's message. */
    toThrow(expected?: string | RegExp | Class | object): Result;
    toThrowError(expected?: string | RegExp | Class | object): Result;
  }

  /** Each stands for a value within what `toEqual` and the like expect. */
  interface AsymmetricMatchers {
    arrayContaining(items: readonly unknown[]): object;
    closeTo(expected: number, digits?: number): object;
    objectContaining(part: object): object;
    stringContaining(part: string): object;
    stringMatching(pattern: string | RegExp): object;
  }

  export interface Expect extends AsymmetricMatchers {
    /** The label starts a failure's message. A matcher after `resolves` or `rejects` must be awaited. */
    (value: unknown, label?: string): Matchers<void> & Record<"resolves" | "rejects", Matchers<Promise<void>>>;
    any(type: Class | BigIntConstructor | SymbolConstructor): object;
    anything(): object;
    not: AsymmetricMatchers;
  }

  /** Vitest's `expect`, without snapshots and spies. */
  export const expect: Expect;
}
