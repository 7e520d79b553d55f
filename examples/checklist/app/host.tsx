import { publishSharedModule } from "@neuralis/package-system/client/shared-modules";
import type { ComponentType } from "react";
import { Checklist } from "./Checklist";
import { Progress } from "./Progress";
import * as store from "./store";
import "./checklist.css";

interface Registry {
  register(entry: { packageSlug: string; componentImport: string; Component: ComponentType }): void;
}

// Another package that imports "checklist/store" gets this very instance.
publishSharedModule("checklist/store", store);

/** The host calls this once. Each componentImport is a widget's "import" in package.json. */
export function installChecklistHostComponents({ registry }: { registry: Registry }): void {
  registry.register({ packageSlug: "checklist", componentImport: "checklist/app/Checklist", Component: Checklist });
  registry.register({ packageSlug: "checklist", componentImport: "checklist/app/Progress", Component: Progress });
}
