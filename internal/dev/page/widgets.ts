// The Widgets screen: the stage, in a frame, so that the package's styles stay there.
import { control } from "./controls.ts";
import type { Session } from "./state.ts";
import { part, redraw } from "./view.ts";

/** The revision and the address of the stage that is loaded, or "". */
let loaded = "";

/** stage/caller.go reads the query. */
function stageAddress(scenario: string, { userId, projectId, agentId, features }: Session): string {
  const query = new URLSearchParams(Object.entries({ scenario, user: userId, project: projectId, agent: agentId }).filter(([, value]) => value));
  for (const feature of features.length > 0 ? features : [""]) query.append("feature", feature);
  return `/_preview/stage/?${query}`;
}

/** Loads the stage afresh if the build or the caller has changed. While the screen is hidden, it only unloads the old one. */
export function showWidgets(revision: string, scenario: string, session: Session): void {
  const address = stageAddress(scenario, session);
  if (loaded === revision + address) return;
  if (part("widgets").hidden) return unloadWidgets();
  loaded = revision + address;
  redraw(
    "widgets",
    control("iframe", "preview-stage", { title: "Preview", allow: "clipboard-read *; clipboard-write *", src: address }),
    control("a", "preview-stage-link", { target: "_blank", href: address }, "Open in a tab of its own"),
  );
}

export function unloadWidgets(): void {
  loaded = "";
  redraw("widgets");
}
