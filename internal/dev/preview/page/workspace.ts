// The open widgets and cards. It draws their panels and frames; host.ts fills those that are React's.
import { type Answer, CARD_DATA, CARD_READY, type CardData, cardData } from "./cards.ts";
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
  agentId: string;
  state: object;
  hidden: boolean;
  /** What a card draws, once one of its tools has answered. */
  data?: CardData;
  section: HTMLElement;
  body: HTMLElement;
}

export class Workspace {
  panels: Panel[] = [];
  onChange = (): void => {};
  private copies = 1;

  constructor(private readonly scene: Scene) {
    addEventListener("message", (event) => this.hearFrame(event));
  }

  open(surface: Surface, { title, agentId, initialState }: Partial<Opening> = {}): Panel {
    const isOpen = this.panels.some(({ id }) => id === surface.id);
    const panel: Panel = {
      id: isOpen ? `${surface.id}-${++this.copies}` : surface.id,
      title: title || surface.title,
      surface,
      agentId: agentId ?? this.scene.agentId,
      state: initialState ?? {},
      hidden: false,
      section: element("section", "stage-panel"),
      body: element("div", `stage-body stage-${surface.kind}`),
    };
    panel.section.ariaLabel = panel.title;
    panel.section.append(this.heading(panel), panel.body);
    part(surface.kind === "widget" ? "widgets" : "cards").append(panel.section);
    fill(panel);
    this.panels.push(panel);
    this.onChange();
    return panel;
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
    if (panel.hidden) this.setHidden(panel, false);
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
      heading.append(
        button("stage-control", `Minimise or restore ${panel.title}`, "–", () => this.setHidden(panel, !panel.hidden)),
        button("stage-control", `Close ${panel.title}`, "×", () => this.close(panel)),
      );
    }
    return heading;
  }

  private setHidden(panel: Panel, hidden: boolean): void {
    panel.hidden = panel.body.hidden = hidden;
    // As on the host, a frame does not outlive minimising.
    if (panel.surface.frame) refill(panel);
    this.onChange();
  }

  private close(panel: Panel): void {
    this.panels = this.panels.filter((other) => other !== panel);
    panel.section.remove();
    this.onChange();
  }

  private hearFrame({ source, data }: MessageEvent): void {
    const panel = this.panels.find(({ surface, body }) => surface.frame && body.querySelector("iframe")?.contentWindow === source);
    if (!panel) return;
    if (typeof data?.neuralisPreviewProblem === "string") {
      log(notice("warning", panel.title, data.neuralisPreviewProblem));
    } else if (panel.surface.kind === "widget") {
      log(notice("warning", panel.title, "posted a message, and the host has no channel to a widget's frame."));
    } else if ([data, ...Object.values(data ?? {})].includes(CARD_READY) && panel.data) {
      (source as Window).postMessage({ type: CARD_DATA, ...panel.data }, "*");
    }
  }
}

function refill(panel: Panel): void {
  panel.body.replaceChildren();
  if (!panel.hidden) fill(panel);
}

function fill({ surface, title, body }: Panel): void {
  if (surface.lacks) {
    body.append(notice("note", "Hidden from this caller", `It requires ${surface.lacks.join(", ")}.`));
  } else if (surface.frame) {
    const frame = Object.assign(element("iframe", "stage-frame"), { title, allow: "clipboard-read *; clipboard-write *", src: surface.frame });
    frame.sandbox.add("allow-scripts", "allow-forms");
    body.append(frame);
  } else if (surface.renderer !== "direct") {
    body.append(notice("note", "Not previewed", "The preview shows React components, and frames whose page is in the package."));
  }
}
