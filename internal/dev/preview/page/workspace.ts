// The open widgets and cards. It draws their panels and frames; host.ts fills those that are React's.
import { type Answer, CARD_DATA, CARD_READY, type CardData, cardData } from "./cards.ts";
import { failure, traced } from "./problems.ts";
import type { Scene, Surface } from "./scene.ts";
import { button, element, log, notice, part } from "./view.ts";

export interface Opening {
  type: string;
  title?: string;
  agentId?: string;
  initialState?: object;
}

export interface Panel {
  id: string;
  title: string;
  surface: Surface;
  /** What it was opened with, apart from its state. */
  opening: Pick<Opening, "title" | "agentId">;
  /** Whether code opened it before any click or key. That code runs again after a build, so the panel is not kept. */
  isTransient?: boolean;
  framePosition?: ScrollToOptions;
  state: object;
  hidden: boolean;
  /** What a card draws, once one of its tools has answered. */
  data?: CardData;
  section: HTMLElement;
  body: HTMLElement;
}

/** frame.ts sends these. */
interface FrameReport {
  position?: ScrollToOptions;
  warning?: string;
  title?: string;
  thrown?: unknown;
  stacks?: string[];
}

export class Workspace {
  panels: Panel[] = [];
  onChange = (): void => {};
  private hasInput = false;

  constructor(private readonly scene: Scene) {
    addEventListener("message", (event) => this.hearFrame(event));
    addEventListener("click", () => (this.hasInput = true), { capture: true });
    addEventListener("keydown", () => (this.hasInput = true), { capture: true });
  }

  /** `restored` has what the panel was before the last build. */
  open(surface: Surface, { title, agentId, initialState }: Partial<Opening> = {}, restored: Partial<Panel> = {}): Panel {
    let id = surface.id;
    for (let copy = 2; this.panels.some((other) => other.id === id); copy++) id = `${surface.id}-${copy}`;
    const panel: Panel = {
      id,
      title: title || surface.title,
      surface,
      opening: { title, agentId },
      state: initialState ?? {},
      hidden: false,
      section: element("section", "stage-panel"),
      body: element("div", `stage-body stage-${surface.kind}`),
      ...restored,
    };
    Object.assign(panel.section, { id: `stage-panel-${panel.id}`, ariaLabel: panel.title, tabIndex: -1 });
    panel.section.append(this.heading(panel), panel.body);
    part(surface.kind === "widget" ? "widgets" : "cards").append(panel.section);
    panel.body.hidden = panel.hidden && !surface.lacks;
    refill(panel);
    this.panels.push(panel);
    this.showClosed();
    this.onChange();
    return panel;
  }

  /** Offers each widget that has no panel, since it may have no dock entry either. */
  showClosed(): void {
    const closed = this.scene.surfaces.filter((surface) => surface.kind === "widget" && !surface.lacks && !this.panels.some((panel) => panel.surface === surface));
    const buttons = closed.map((surface) => button("stage-input", `Open ${surface.title}`, surface.title, () => this.open(surface).section.focus()));
    part("closed").replaceChildren(...(closed.length > 0 ? ["Closed", ...buttons] : []));
  }

  /** Returns the id of the panel, or null if there is no such widget. With `reuse`, an open one is enough. */
  openWidget(opening: Opening, reuse = false): string | null {
    const surface = this.scene.surfaces.findLast(({ kind, type, lacks }) => kind === "widget" && type === opening.type && !lacks);
    if (!surface) {
      log(notice("warning", "Nothing opens", `The caller has no widget of the type "${opening.type}" in this package.`));
      return null;
    }
    const existing = reuse || surface.singleton ? this.panels.find((panel) => panel.surface === surface) : undefined;
    const panel = existing ?? this.open(surface, opening);
    if (!existing) panel.isTransient = !this.hasInput;
    if (panel.hidden) this.setHidden(panel, false);
    if (reuse) panel.section.focus({ preventScroll: true });
    panel.section.scrollIntoView({ block: "nearest" });
    panel.section.animate({ borderColor: ["#a99bff", "#ffffff14"] }, 900);
    return panel.id;
  }

  updateState(id: string, patch: object): void {
    const panel = this.panels.find((other) => other.id === id);
    if (!panel) {
      log(notice("warning", "port.updateWidgetState()", `No open widget has the id "${id}". Pass the widgetId prop as widgetInstanceId.`));
      return;
    }
    panel.state = { ...panel.state, ...patch };
    this.onChange();
  }

  /** Draws the cards that match a tool afresh, as the host makes a card for each call. */
  showAnswer(answer: Answer): void {
    const data = cardData(answer);
    for (const panel of this.panels) {
      if (!panel.surface.tools?.includes(answer.tool) || JSON.stringify(panel.data) === JSON.stringify(data)) continue;
      panel.data = data;
      if (panel.surface.frame) refill(panel);
    }
    this.onChange();
  }

  private heading(panel: Panel): HTMLElement {
    const { kind, tools, url, renderer } = panel.surface;
    const detail = kind === "card" ? `card${tools ? ` for ${tools.join(", ")}` : ""}` : (panel.surface.import ?? url ?? renderer);
    const heading = element("header", "stage-heading", element("h2", "stage-title", panel.title), element("span", "stage-detail", detail));
    if (kind === "widget" && !panel.surface.lacks) {
      const minimise = button("stage-control stage-minimise", `Minimise or restore ${panel.title}`, "", () => this.setHidden(panel, !panel.hidden));
      minimise.ariaExpanded = String(!panel.hidden);
      heading.append(minimise, button("stage-control", `Close ${panel.title}`, "×", () => this.close(panel)));
    }
    return heading;
  }

  private setHidden(panel: Panel, hidden: boolean): void {
    panel.hidden = panel.body.hidden = hidden;
    panel.section.querySelector(".stage-minimise")!.ariaExpanded = String(!hidden);
    // As on the host, a frame does not outlive minimising.
    panel.framePosition = undefined;
    if (panel.surface.frame) refill(panel);
    this.onChange();
  }

  private close(panel: Panel): void {
    this.panels = this.panels.filter((other) => other !== panel);
    const neighbour = panel.section.nextElementSibling ?? panel.section.previousElementSibling;
    panel.section.remove();
    this.showClosed();
    (neighbour as HTMLElement | null ?? part("closed").querySelector("button"))?.focus({ preventScroll: true });
    this.onChange();
  }

  private hearFrame({ source, data }: MessageEvent): void {
    const panel = this.panels.find(({ surface, body }) => surface.frame && body.querySelector("iframe")?.contentWindow === source);
    if (!panel) return;
    if (data?.neuralisPreview) {
      const { position, warning, title, thrown, stacks = [] }: FrameReport = data.neuralisPreview;
      if (position) panel.framePosition = position;
      else void (warning ? traced("warning", panel.title, warning, stacks) : failure(`${title} in ${panel.title}`, thrown, ...stacks)).then(log);
    } else if (panel.surface.kind === "widget") {
      log(notice("warning", panel.title, "posted a message, and the host has no channel to a widget's frame."));
    } else if ([data, ...Object.values(data ?? {})].includes(CARD_READY) && panel.data) {
      (source as Window).postMessage({ type: CARD_DATA, ...panel.data }, "*");
    }
  }
}

function refill(panel: Panel): void {
  panel.body.replaceChildren();
  if (!panel.body.hidden) fill(panel);
}

function fill({ surface, title, body, framePosition }: Panel): void {
  if (surface.lacks) {
    body.append(notice("note", "Hidden from this caller", `It requires ${surface.lacks.join(", ")}.`));
  } else if (surface.frame) {
    const frame = Object.assign(element("iframe", "stage-frame"), { title, allow: "clipboard-read *; clipboard-write *", src: surface.frame });
    if (framePosition) frame.name = JSON.stringify(framePosition);
    frame.sandbox.add("allow-scripts", "allow-forms");
    body.append(frame);
  } else if (surface.renderer !== "direct") {
    body.append(notice("note", "Not previewed", "The preview shows React components, and frames whose page is in the package."));
  }
}
