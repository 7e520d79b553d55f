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
