// A tool or a route as something to call.
import type { Call } from "./api.ts";
import type { Input } from "./memory.ts";
import type { Schema } from "./schema.ts";
import type { Catalog, Route, Tool } from "./state.ts";

export interface Endpoint {
  /** Its screen's id. */
  id: string;
  /** A tool's name, or a route's pattern. */
  name: string;
  /** Only a route has one. */
  method?: string;
  /** Only a tool has one. */
  schema?: Schema;
  description?: string;
  category?: string;
  features: string[];
  file: string;
  writes: boolean;
  /** The name of the secret that a route sets or removes. */
  secret?: string;
}

export function endpointsOf({ tools, routes, secrets }: Catalog): Endpoint[] {
  return [...(tools ?? []).map(toolEndpoint), ...(routes ?? []).flatMap((route) => route.methods.map((method) => routeEndpoint(route, method, secrets ?? [])))];
}

function toolEndpoint(tool: Tool): Endpoint {
  return { ...tool, id: `tool/${tool.name}`, schema: tool.schema ?? {}, features: tool.features ?? [], writes: tool.category !== "read" };
}

function routeEndpoint({ pattern, feature, file }: Route, method: string, secrets: string[]): Endpoint {
  const path = pattern.split("/").filter(Boolean).join("/");
  const secret = method === "PUT" || method === "DELETE" ? secrets.find((name) => path === `secrets/${name}`) : undefined;
  return { id: `route/${method}/${pattern}`, name: pattern || "/", method, features: feature ? [feature] : [], file, writes: method !== "GET", secret };
}

const isParameter = (segment: string): boolean => segment === "*" || segment.startsWith(":");

export function parametersOf({ name, method }: Endpoint): string[] {
  return method ? name.split("/").filter(isParameter) : [];
}

export function hasBody({ method }: Endpoint): boolean {
  return method !== "GET" && method !== "DELETE";
}

export function blankInput(endpoint: Endpoint): Input {
  return { payload: hasBody(endpoint) ? "{}" : "", parameters: {}, query: "" };
}

export function calleeOf({ name, method }: Endpoint, { parameters, query }: Input): Pick<Call, "tool" | "route"> {
  if (!method) return { tool: name };
  const path = name.split("/").map((segment) => {
    if (!isParameter(segment)) return segment;
    const value = parameters[segment] ?? "";
    return segment === "*" ? value.split("/").map(encodeURIComponent).join("/") : encodeURIComponent(value);
  });
  const search = String(new URLSearchParams(query));
  return { route: `${method} ${path.join("/")}${search && `?${search}`}` };
}
