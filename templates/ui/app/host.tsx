import type { ReactNode } from "react";
import { Tally } from "./Tally.js";
import "./tally.css";

// The host calls each export that is named install…HostComponents.
export function installTallyHostComponents({ registry, port }: NeuralisHost): void {
  const ProjectTally = (props: NeuralisWidgetProps): ReactNode => <Tally {...props} projectId={port.useProjectId()} />;
  registry.register({ packageSlug: "my-package", componentImport: "my-package/app/Tally", Component: ProjectTally });
}
