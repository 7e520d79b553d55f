// What the server sends after each build. snapshot.go has the other half.
import type { Schema } from "./schema.ts";

export interface State {
  /** Changes when the preview has something new to load. */
  revision: string;
  id: string;
  name: string;
  version: string;
  findings: Finding[] | null;
  /** Whether the package has a browser module or a surface. */
  hasPreview: boolean;
  catalog: Catalog;
}

export interface Finding {
  rule: string;
  severity: "error" | "warning" | "note";
  message: string;
  hint: string;
  place: string;
}

export interface Catalog {
  tools: Tool[] | null;
  routes: Route[] | null;
  features: string[] | null;
  secrets: string[] | null;
  /** The first is the server's own, and its name is "". */
  scenarios: { name: string; session: Session; trust: string }[] | null;
  /** Why no scenario can be used now, or "". */
  scenarioFault: string;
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
