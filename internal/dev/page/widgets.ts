// The Widgets screen: the stage, in a frame, so that the package's styles stay there.
import type { Scene } from "../preview/page/scene.ts";
import { control } from "./controls.ts";
import type { Session } from "./state.ts";
import { part, redraw } from "./view.ts";

const CLIPBOARD = "clipboard-read *; clipboard-write *";

/** The revision that the cards beside an outcome show. */
let built = "";
/** The revision and the address of the stage that is loaded, or "". */
let loaded = "";

/** preview/caller.go reads the query. */
function stageAddress(scenario: string, { userId, projectId, agentId, features }: Session): string {
  const query = new URLSearchParams(Object.entries({ scenario, user: userId, project: projectId, agent: agentId }).filter(([, value]) => value));
  for (const feature of features.length > 0 ? features : [""]) query.append("feature", feature);
  return `/_preview/stage/?${query}`;
}

/**
 * Returns an element with the cards that match a call, drawn from its result. It stays hidden if none does.
 * Moving the element reloads the cards, so make it once for each outcome.
 */
export function cardsFor(call: { scenario: string; session: Session; tool?: string; payload: string }, result: unknown): HTMLElement {
  const cards = Object.assign(document.createElement("div"), { className: "preview-cards", hidden: true });
  const { tool, payload: input } = call;
  const address = stageAddress(call.scenario, call.session);
  const draw = async (): Promise<void> => {
    const { surfaces }: Scene = await (await fetch(address.replace("stage/", "scene"))).json();
    if (!surfaces.some(({ tools }) => tools?.includes(tool!))) return;
    const frame = Object.assign(document.createElement("iframe"), { className: "preview-stage", title: "Cards", allow: CLIPBOARD, src: address });
    frame.dataset.answer = JSON.stringify({ tool, input, result });
    cards.append(frame);
    cards.hidden = false;
  };
  if (tool) draw().catch(() => {}); // the page says elsewhere that the server or the scenario has gone
  return cards;
}

/** Loads the stage afresh if the build or the caller has changed. While the screen is hidden, it only unloads the old one. */
export function showWidgets(revision: string, scenario: string, session: Session): void {
  const address = stageAddress(scenario, session);
  if (built !== revision) for (const frame of document.querySelectorAll<HTMLIFrameElement>(".preview-cards > iframe")) frame.contentWindow?.location.reload();
  built = revision;
  if (loaded === revision + address) return;
  if (part("widgets").hidden) return unloadWidgets();
  loaded = revision + address;
  redraw(
    "widgets",
    control("iframe", "preview-stage", { title: "Preview", allow: CLIPBOARD, src: address }),
    control("a", "preview-stage-link", { target: "_blank", href: address }, "Open in a tab of its own"),
  );
}

export function unloadWidgets(): void {
  loaded = "";
  redraw("widgets");
}
