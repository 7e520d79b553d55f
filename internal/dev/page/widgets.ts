// The page's widget section: the stage, in a frame, so that the package's styles stay there. widgets.css styles it.
import type { State } from "./state.ts";

const STAGE = "/_preview/stage/";

/** Whether the package has anything for this section. */
export function hasWidgets({ hasStage }: State): boolean {
  return hasStage;
}

/** Fills the section. It is called once, and a build that changes the section reloads the page. */
export async function showWidgets(_state: State, section: HTMLElement): Promise<void> {
  section.append(
    Object.assign(document.createElement("iframe"), { className: "preview-stage", title: "Preview", allow: "clipboard-read *; clipboard-write *", src: STAGE }),
    Object.assign(document.createElement("a"), { className: "preview-stage-link", textContent: "Open in a tab of its own", target: "_blank", href: STAGE }),
  );
}
