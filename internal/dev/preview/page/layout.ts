// Keeps the stage as the author arranged it, across the reload that follows each build.
import { callerOf } from "./caller.ts";
import type { Scene, Surface } from "./scene.ts";
import type { Panel, Workspace } from "./workspace.ts";

/** How long a widget may take to load the content that was scrolled. */
const SCROLL_PATIENCE_MS = 5000;

type Positions = Record<string, ScrollToOptions>;

interface Layout {
  caller: string;
  /** The surfaces of that build. One of them that has no panel was closed. */
  surfaces: string[];
  panels: (Pick<Panel, "id" | "opening" | "state" | "hidden" | "framePosition"> & { surface: string; height: string })[];
  /** By the selector of what was scrolled. */
  positions: Positions;
}

const nameOf = ({ kind, id }: Surface): string => `${kind}/${id}`;

/** Opens the panels as they were left, and those of new surfaces. It stores them when the page is left. */
export function keepLayout(scene: Scene, workspace: Workspace): void {
  const key = `neuralis-stage-layout-1:${scene.name}`;
  const caller = callerOf(scene);
  const kept: Layout = JSON.parse(sessionStorage.getItem(key) ?? "null") ?? { caller, surfaces: [], panels: [], positions: {} };
  for (const { surface: name, opening, state, height, ...rest } of kept.panels) {
    const surface = scene.surfaces.find((each) => nameOf(each) === name);
    if (!surface) continue;
    // One caller's state is not shown to another.
    workspace.open(surface, { ...opening, initialState: kept.caller === caller ? state : {} }, rest).body.style.height = height;
  }
  for (const surface of scene.surfaces) if (!kept.surfaces.includes(nameOf(surface))) workspace.open(surface);
  workspace.showClosed();

  const positions = keepPositions(kept.positions);
  addEventListener("pagehide", () => {
    const panels = workspace.panels.filter(({ isTransient, surface }) => !isTransient && surface.kind !== "slot");
    const store = (stateOf: (panel: Panel) => object): void => {
      const stored = panels.map((panel) => {
        const { id, opening, hidden, framePosition, surface, body } = panel;
        return { id, opening, hidden, framePosition, state: stateOf(panel), surface: nameOf(surface), height: body.style.height };
      });
      sessionStorage.setItem(key, JSON.stringify({ caller, surfaces: scene.surfaces.map(nameOf), panels: stored, positions } satisfies Layout));
    };
    try {
      store(({ state }) => (isJSON(state) ? state : {}));
    } catch {
      store(() => ({})); // a state has a cycle, or is too large
    }
  });
}

/** A Date or a Map would come back from JSON as something else, and break its widget. */
function isJSON(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return typeof value !== "function";
  return (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype) && Object.values(value).every(isJSON);
}

/** Scrolls each element back once its content is there, and returns the positions, which it keeps current. */
function keepPositions(positions: Positions): Positions {
  const pending = new Map(Object.entries(positions));
  const restore = (): void => {
    for (const [selector, { left, top }] of pending) {
      const scrolled = document.querySelector(selector);
      scrolled?.scrollTo({ left, top, behavior: "instant" });
      if (scrolled && scrolled.scrollLeft === left && scrolled.scrollTop === top) pending.delete(selector);
    }
    if (pending.size > 0) requestAnimationFrame(restore);
  };
  restore();
  setTimeout(() => pending.clear(), SCROLL_PATIENCE_MS);
  for (const name of ["wheel", "pointerdown", "keydown"]) addEventListener(name, () => pending.clear(), { capture: true, once: true });
  const note = ({ target }: Event): void => {
    if (target instanceof Element) positions[selectorOf(target)] = { left: target.scrollLeft, top: target.scrollTop };
  };
  addEventListener("scroll", note, { capture: true });
  return positions;
}

function selectorOf(node: Element): string {
  const above = node.parentElement;
  if (!above) return ":root";
  if (node.id.startsWith("stage-")) return `#${CSS.escape(node.id)}`;
  return `${selectorOf(above)} > :nth-child(${[...above.children].indexOf(node) + 1})`;
}
