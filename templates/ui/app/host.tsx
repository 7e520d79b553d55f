import type { ReactNode } from "react";
import { Tally } from "./Tally.js";
import "./tally.css";

// The host calls each export that is named install…HostComponents.
export function installTallyHostComponents({ registry, port }: NeuralisHost): void {
  function ProjectTally(props: NeuralisWidgetProps): ReactNode {
    const projectId = port.useProjectId();
    // With the key, another project never shows this one's count.
    return <Tally key={projectId ?? ""} {...props} projectId={projectId} />;
  }
  registry.register({ packageSlug: "my-package", componentImport: "my-package/app/Tally", Component: ProjectTally });
}
