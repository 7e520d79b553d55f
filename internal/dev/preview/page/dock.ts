// The dock: a button for each entry that the caller may see.
import { type DockEntry, request } from "./scene.ts";
import { fetching } from "./status.ts";
import { button, element, log, notice, part } from "./view.ts";
import type { Workspace } from "./workspace.ts";

type Nodes = [tag: string, attributes: Record<string, string>][];

export async function showDock(entries: DockEntry[], workspace: Workspace): Promise<void> {
  const drawings = new Map(entries.map((entry) => [entry, svgElement("svg", { viewBox: "0 0 24 24", class: "stage-icon" })]));
  for (const section of ["top", "bottom"]) {
    for (const dock of ["primary", "secondary"]) {
      const group = entries.filter((entry) => (entry.section === "bottom") === (section === "bottom") && (entry.dock === "secondary") === (dock === "secondary"));
      if (group.length > 0) part("dock").append(element("div", `stage-group stage-${section}`, ...group.map((entry) => dockButton(entry, drawings.get(entry)!, workspace))));
    }
  }
  if (entries.length === 0) return;
  await fetching("the dock's icons", drawIcons(drawings)).catch((cause: Error) => log(notice("warning", "The dock has no icons", cause.message)));
}

async function drawIcons(drawings: Map<DockEntry, SVGElement>): Promise<void> {
  const load = async <Icon>(file: string): Promise<Record<string, Icon>> => (await request(`/_preview/libraries/${file}`)).json();
  const icons = await load<Nodes>("lucide-static/icon-nodes.json");
  for (const [{ icon }, drawing] of drawings) drawing.append(...icons[icon].map(([tag, attributes]) => svgElement(tag, attributes)));
  let logos: Record<string, string> | undefined;
  for (const [{ brand }, drawing] of drawings) {
    if (brand) drawing.innerHTML = (logos ??= await load<string>("feather-icons/dist/icons.json"))[brand];
  }
}

function dockButton({ label, image, color, widget, title, action }: DockEntry, drawing: SVGElement, workspace: Workspace): HTMLElement {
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
