/** What the host gives a widget. */
interface NeuralisWidgetProps {
  agentId: string;
  widgetId: string;
  state: unknown;
  hidden: boolean;
}

/** What the host gives each `install…HostComponents` function. */
interface NeuralisHost {
  registry: {
    register(entry: {
      /** The package's id. */
      packageSlug: string;
      /** The `import` of a surface in the manifest. */
      componentImport: string;
      Component: import("react").ComponentType<any>;
    }): void;
  };
  port: {
    /** The open project's id, as a React hook. A request to a route must name it. */
    useProjectId(): string | null;
    getProjectId(): string | null;
    useUserId(): string | null;
    useCurrentUser(): { name: string; email: string; role: string; priority: number } | null;
    /** By user id. */
    useProjectMembers(): Record<string, { userId: string; name: string; role: string }>;
    useActiveAgentId(): string | null;
    getActiveAgentId(): string | null;
    useVisibleSkills(): { packageId: string; skill: string; title?: string; files?: string[] }[];
    getVisibleSkills(): { packageId: string; skill: string; title?: string; files?: string[] }[];
    /** Returns the id of the widget that it opened, or null. */
    openWidget(widget: { agentId: string; type: string; title: string; icon?: string; initialState?: object; target?: unknown }): string | null;
    /** Changes a widget's `state` prop. */
    updateWidgetState(update: { agentId: string; widgetInstanceId: string; patch: object }): void;
    /** Returns the function that ends the subscription. */
    subscribeRealtime(subscription: {
      projectId: string;
      channel: string;
      agentId?: string;
      onEvent(name: string, payload: unknown): void;
      onConnChange?(connected: boolean): void;
    }): () => void;
    [member: string]: unknown;
  };
}

declare module "*.css" {}
declare module "*.png" {
  const dataUrl: string;
  export default dataUrl;
}
declare module "*.jpg" {
  const dataUrl: string;
  export default dataUrl;
}
declare module "*.jpeg" {
  const dataUrl: string;
  export default dataUrl;
}
declare module "*.gif" {
  const dataUrl: string;
  export default dataUrl;
}
declare module "*.svg" {
  const dataUrl: string;
  export default dataUrl;
}
declare module "*.webp" {
  const dataUrl: string;
  export default dataUrl;
}
declare module "*.woff" {
  const dataUrl: string;
  export default dataUrl;
}
declare module "*.woff2" {
  const dataUrl: string;
  export default dataUrl;
}
