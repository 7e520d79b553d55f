import type { ReactNode } from "react";

// The host compiles Tailwind's classes, and its workspace is always dark.
function Widget({ hidden }: NeuralisWidgetProps): ReactNode {
  return (
    <section className="p-4 wrap-anywhere" hidden={hidden}>
      <h1 className="text-base font-semibold">{__TITLE__}</h1>
      <p className="mt-1 text-sm text-text-muted">{__DESCRIPTION__}</p>
    </section>
  );
}

export function __INSTALL__({ registry }: NeuralisHost): void {
  registry.register({ packageSlug: __PACKAGE__, componentImport: __IMPORT__, Component: Widget });
}
