// The dock: a button for each entry that the caller may see.
import { type DockEntry, request } from "./scene.ts";
import { button, element, log, notice, part } from "./view.ts";
import type { Workspace } from "./workspace.ts";

type Drawings = Record<string, [tag: string, attributes: Record<string, string>][] | undefined>;

export async function showDock(entries: DockEntry[], workspace: Workspace): Promise<void> {
  if (entries.length === 0) return;
  let drawings: Drawings = {};
  try {
    drawings = await (await request("/_preview/libraries/lucide-static/icon-nodes.json")).json();
  } catch (cause) {
    log(notice("warning", "The dock has no icons", String(cause)));
  }
  for (const section of ["top", "bottom"]) {
    for (const dock of ["primary", "secondary"]) {
      const group = entries.filter((entry) => (entry.section === "bottom") === (section === "bottom") && (entry.dock === "secondary") === (dock === "secondary"));
      if (group.length > 0) part("dock").append(element("div", `stage-group stage-${section}`, ...group.map((entry) => dockButton(entry, drawings, workspace))));
    }
  }
}

function dockButton({ label, icon, image, color, widget, title, action }: DockEntry, drawings: Drawings, workspace: Workspace): HTMLElement {
  const drawing = svgElement("svg", { viewBox: "0 0 24 24", class: "stage-icon" });
  drawing.append(...(drawings[icon] ?? []).map(([tag, attributes]) => svgElement(tag, attributes)));
  drawing.style.color = color ?? "";
  const picture = image ? Object.assign(element("img", "stage-icon"), { src: image, alt: "" }) : drawing;
  picture.addEventListener("error", () => picture.replaceWith(drawing));
  const made = button("stage-entry", label, picture, () => {
    if (widget) workspace.openWidget({ type: widget, title }, true);
    else log(notice("note", label, `runs the host's action "${action}".`));
  });
  made.append(element("span", "stage-label", label));
  return made;
}

function svgElement(tag: string, attributes: Record<string, string>): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}
