/** Who is calling. The host gives these three ids and nothing more. */
export interface PdkSession {
  readonly userId: string;
  readonly projectId: string;
  readonly agentId: string;
}

/** The outcome of a call to the host. Check `ok` first. */
export type PdkResult<Value, Code extends string> = ({ ok: true } & Value) | { ok: false; error: Code };

/** Why a call of `ctx.data` failed. */
export type DataError = "invalid_path" | "escape" | "not_found" | "not_file" | "not_directory" | "too_large" | "io_error";

/** One name in a folder of the data directory. */
export interface DataEntry {
  name: string;
  isDirectory: boolean;
}

/** The package's own data directory. Paths are relative to it, and cannot leave it. */
export interface PdkData {
  /** Reads a text file of at most 5 MB. */
  read(path: string): PdkResult<{ content: string }, DataError>;
  /** Writes a text file in one step, and makes its parent folders. */
  write(path: string, content: string): PdkResult<object, DataError>;
  /** Lists a folder, by name. */
  list(path?: string): PdkResult<{ entries: DataEntry[] }, DataError>;
}

/** Why a route was not reached. A host may know more reasons than these. */
export type BridgeError = "cross_package_denied" | "route_not_bridgeable" | "route_response_too_large" | (string & {});

/** `ok` means that the route answered. Its `status` may still be a refusal. */
export type CallRouteResult = PdkResult<{ status: number; body: unknown }, BridgeError>;

export type RouteMethod = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

/** The file routes of `@neuralis/brain-core`, called as the current caller. */
export interface PdkFs {
  read(uri: string): CallRouteResult;
  create(uri: string, content: string): CallRouteResult;
  write(uri: string, content: string): CallRouteResult;
  list(uri: string): CallRouteResult;
  search(query: string, options?: Record<string, unknown>): CallRouteResult;
}

export type LogFunction = (message: string, data?: unknown) => void;

/** The package's log. Called directly, it logs at the level `info`. */
export interface PdkLog extends LogFunction {
  debug: LogFunction;
  info: LogFunction;
  warn: LogFunction;
  error: LogFunction;
}

/** A package's way to the host. Every call is synchronous, and acts as whoever is calling now. */
export interface PdkContext {
  readonly data: PdkData;
  /** Calls a route of another package. It needs the tier `trusted`. */
  callRoute(packageId: string, method: RouteMethod, path: string, body?: unknown): CallRouteResult;
  readonly fs: PdkFs;
  readonly context: { readonly packageId: string; readonly trust: string };
  /** The current caller. Read it in each call: a copy that `init` keeps names the first caller. */
  readonly session: PdkSession;
  readonly log: PdkLog;
  /** Always empty. */
  readonly config: Record<string, unknown>;
  /** Does nothing. */
  emitEvent(...event: unknown[]): void;
}

/** One part of a tool's result, such as `{ type: "text", text: "Saved." }`. */
export interface ToolContent {
  type: string;
  text?: string;
  [member: string]: unknown;
}

/** What a tool returns. */
export interface ToolResult {
  content: ToolContent[];
  structuredContent?: unknown;
  isError?: boolean;
  /** For an MCP client, and not for the model. */
  _meta?: Record<string, unknown>;
}

/** The default export of `src/tools/NAME.ts`. The host has checked `args` against the tool's schema. */
export type ToolHandler<Args = Record<string, unknown>> = (args: Args, ctx: PdkContext) => ToolResult | Promise<ToolResult>;

/** A request that has passed the route's feature gate. Nothing has checked its `body`. */
export interface RouteRequest {
  method: RouteMethod;
  /** The decoded segments of the path. */
  path: string[];
  /** The query string and the path's parameters. What `*` matched is `query["*"]`. */
  query: Record<string, string>;
  body?: unknown;
  session: PdkSession;
}

/** What a route returns. */
export interface RouteResponse {
  status: number;
  body?: unknown;
  headers?: Record<string, string>;
}

/** An export of `src/routes/NAME.ts` that is named for a method. `state` is what `init` returned. */
export type RouteHandler<State = unknown> = (req: RouteRequest, state: State) => RouteResponse | Promise<RouteResponse>;

/** The export `init` of `src/lifecycle.ts`. It runs once, before an instance's first call. */
export type InitHandler<State = unknown> = (ctx: PdkContext) => State | Promise<State>;
