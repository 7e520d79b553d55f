import { loggable } from "./loggable.ts";
import type { CallRouteResult, LogFunction, PdkContext, PdkData, PdkFs, PdkSession, RouteMethod } from "./types.d.ts";
import { ask } from "./wire.ts";

const invalidPath = (): { ok: false; error: "invalid_path" } => ({ ok: false, error: "invalid_path" });

const data: PdkData = {
  read(path) {
    if (typeof path !== "string") return invalidPath();
    const { reply, text } = ask("data_read", { path });
    return reply.ok ? { ok: true, content: text } : reply;
  },
  write(path, content) {
    if (typeof content !== "string") throw new TypeError("ctx.data.write takes a string; use JSON.stringify for any other value");
    return typeof path === "string" ? ask("data_write", { path }, content).reply : invalidPath();
  },
  list(path = "") {
    return typeof path === "string" ? ask("data_list", { path }).reply : invalidPath();
  },
};

function callRoute(packageId: string, method: RouteMethod, path: string, body?: unknown): CallRouteResult {
  if (typeof packageId !== "string" || typeof method !== "string" || typeof path !== "string") {
    throw new TypeError("ctx.callRoute takes a package id, a method and a path, each a string, and then the body");
  }
  return ask("call_route", { packageId, method, path, body }).reply;
}

const callFiles = (path: string, body: object): CallRouteResult => callRoute("@neuralis/brain-core", "POST", path, body);

const fs: PdkFs = {
  read: (uri) => callFiles("read", { uri }),
  create: (uri, content) => callFiles("create", { uri, content }),
  write: (uri, content) => callFiles("write", { uri, content }),
  list: (uri) => callFiles("list", { uri }),
  search: (query, options) => callFiles("search", { ...options, query }),
};

function logAt(level: string): LogFunction {
  return (message, details) => {
    const shown = loggable(message);
    ask("write_log", { level, message: typeof shown === "string" ? shown : `${JSON.stringify(shown)}`, data: loggable(details) });
  };
}

/** Makes the one `ctx` of an instance. It holds no identity, so it stays right when `init` keeps it. */
export function createContext(currentSession: () => PdkSession): PdkContext {
  let context: PdkContext["context"] | undefined;
  let config: PdkContext["config"] | undefined;
  return {
    data,
    callRoute,
    fs,
    get context() {
      return { ...(context ??= ask("get_context", {}).reply.context) };
    },
    get session() {
      return currentSession();
    },
    log: Object.assign(logAt("info"), { debug: logAt("debug"), info: logAt("info"), warn: logAt("warn"), error: logAt("error") }),
    get config() {
      return (config ??= ask("get_config", {}).reply.config);
    },
    emitEvent() {
      ask("emit_event", {});
    },
  };
}
