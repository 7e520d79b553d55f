import type { ReactNode } from "react";

function Widget({ hidden }: NeuralisWidgetProps): ReactNode {
  return (
    <section hidden={hidden}>
      <h1>{__TITLE__}</h1>
      <p>{__DESCRIPTION__}</p>
    </section>
  );
}

export function __INSTALL__({ registry }: NeuralisHost): void {
  registry.register({ packageSlug: __PACKAGE__, componentImport: __IMPORT__, Component: Widget });
}
