// A tool or a route as something to call: what the page says of it, and the editor of its input.
import type { Call } from "./api.ts";
import { formatJSON, jsonEditor, labelled, parseJSON, textInput } from "./controls.ts";
import { schemaForm } from "./form.ts";
import type { Input } from "./memory.ts";
import type { Catalog, Route, Tool } from "./state.ts";
import { element } from "./view.ts";

export interface Endpoint {
  /** Its screen's id. */
  id: string;
  name: string;
  /** Only a route has one. */
  method?: string;
  description: string;
  category?: string;
  features: string[];
  file: string;
  writes: boolean;
  blankPayload: string;
  /** Returns the panes that edit an input in place. */
  editor(input: Input): HTMLElement[];
  /** Throws if the input names nothing to call. */
  callee(input: Input): Pick<Call, "tool" | "route">;
}

export function endpointsOf({ tools, routes }: Catalog): Endpoint[] {
  return [...(tools ?? []).map(toolEndpoint), ...(routes ?? []).flatMap((route) => route.methods.map((method) => routeEndpoint(route, method)))];
}

function payloadPane(label: string, input: Input, changed: (value: unknown) => void): [HTMLElement, HTMLTextAreaElement] {
  const [area, fault] = jsonEditor(input.payload, changed);
  area.addEventListener("input", () => (input.payload = area.value));
  return [element("div", "bench-pane bench-raw", labelled(label, area), fault), area];
}

function toolEndpoint({ name, description, category, features, file, schema }: Tool): Endpoint {
  return {
    id: `tool/${name}`,
    name,
    description,
    category,
    features: features ?? [],
    file,
    writes: category !== "read",
    blankPayload: "{}",
    callee: () => ({ tool: name }),
    editor(input) {
      const form = element("div", "bench-pane");
      const drawForm = (value: unknown): void => form.replaceChildren(...schemaForm(schema, value, writeJSON));
      const [raw, area] = payloadPane("Arguments as JSON", input, drawForm);
      const writeJSON = (value: unknown): void => {
        area.value = input.payload = formatJSON(value);
        area.dispatchEvent(new Event("change"));
      };
      const parsed = parseJSON(input.payload);
      drawForm(parsed instanceof Error ? undefined : parsed.value);
      return [form, raw];
    },
  };
}

function routeEndpoint({ pattern, feature, file }: Route, method: string): Endpoint {
  const segments = pattern.split("/");
  const isParameter = (segment: string): boolean => segment === "*" || segment.startsWith(":");
  const hasBody = method !== "GET" && method !== "DELETE";
  return {
    id: `route/${method}/${pattern}`,
    name: pattern || "/",
    method,
    description: "",
    features: feature ? [feature] : [],
    file,
    writes: method !== "GET",
    blankPayload: hasBody ? "{}" : "",
    callee({ parameters, query }) {
      const path = segments.map((segment) => {
        if (!isParameter(segment)) return segment;
        const value = parameters[segment] ?? "";
        if (segment === "*") return value.split("/").map(encodeURIComponent).join("/");
        if (value === "") throw new Error(`Give ${segment} a value.`);
        return encodeURIComponent(value);
      });
      const search = String(new URLSearchParams(query));
      return { route: `${method} ${path.join("/")}${search && `?${search}`}` };
    },
    editor(input) {
      const fields = segments.filter(isParameter).map((segment) => {
        const field = textInput(input.parameters[segment] ?? "", (text) => (input.parameters[segment] = text));
        return labelled(segment, field, element("span", "bench-type", segment === "*" ? "the rest of the path" : "in the path"));
      });
      const query = labelled("Query", textInput(input.query, (text) => (input.query = text), "key=value&other=value"));
      const address = element("div", "bench-pane", ...fields, query);
      return hasBody ? [address, payloadPane("Body as JSON", input, () => {})[0]] : [address];
    },
  };
}
