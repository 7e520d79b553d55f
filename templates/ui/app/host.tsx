import { Tally } from "./Tally.js";
import "./tally.css";

// The host calls each export that is named install…HostComponents.
export function installTallyHostComponents({ registry }: NeuralisHost): void {
  registry.register({ packageSlug: "my-package", componentImport: "my-package/app/Tally", Component: Tally });
}
