// What the server sends after each build. snapshot.go has the other half.
import type { Schema } from "./schema.ts";

export interface State {
  /** Changes when the page has something new to load. */
  revision: string;
  id: string;
  name: string;
  version: string;
  trust: string;
  findings: Finding[] | null;
  /** In the order of loading, so the package's own is last. */
  modules: Module[] | null;
  hasPlatformLibrary: boolean;
  widgets: Widget[] | null;
  catalog: Catalog;
}

export interface Finding {
  rule: string;
  severity: "error" | "warning" | "note";
  message: string;
  hint: string;
  place: string;
}

export interface Module {
  name: string;
  built: boolean;
  imports: string[] | null;
  entry: string;
  css?: string;
}

export interface Widget {
  id: string;
  title: string;
  renderer: string;
  import?: string;
  /** Where an iframe widget's page is served, if it is one of the package's files. */
  frame?: string;
  url?: string;
}

export interface Catalog {
  tools: Tool[] | null;
  routes: Route[] | null;
  features: string[] | null;
  /** The first is the server's own, and its name is "". */
  scenarios: { name: string; session: Session }[] | null;
  startedWith: string;
}

export interface Tool {
  name: string;
  description: string;
  category: string;
  features: string[] | null;
  file: string;
  schema: Schema;
}

export interface Route {
  pattern: string;
  methods: string[];
  feature?: string;
  file: string;
}

export interface Session {
  userId: string;
  projectId: string;
  agentId: string;
  features: string[];
}
