// Follows the server's builds: the first fills the page, and each good one after it reloads the page.
import type { State } from "./state.ts";
import { addEndpoints, notice, part, showFindings, showStatus } from "./view.ts";
import { hasWidgets, showWidgets } from "./widgets.ts";

let shownRevision: string | undefined;
let events: EventSource | undefined;

function listen(): void {
  events?.close();
  // A browser opens only six connections to one server, so a hidden tab gives its own back.
  if (document.hidden && shownRevision) return;
  events = new EventSource("/_preview/events");
  events.onmessage = (event: MessageEvent<string>) => update(JSON.parse(event.data));
  events.onerror = () => showStatus("warning", "Disconnected");
}

function update(state: State): void {
  if (shownRevision === undefined) {
    shownRevision = state.revision;
    void show(state);
  } else if (shownRevision !== state.revision) {
    location.reload();
    return;
  }
  showFindings(state.findings ?? []);
}

async function show(state: State): Promise<void> {
  document.title = `${state.name} · neuralis dev`;
  part("name").textContent = state.name;
  part("detail").textContent = `${state.id} ${state.version} · ${state.trust}`;
  if (hasWidgets(state)) await showWidgets(state, part("widgets"));
  addEndpoints("Tools", state.tools);
  addEndpoints("Routes", state.routes);
  if (!hasWidgets(state) && !part("panels").hasChildNodes()) {
    part("notices").append(notice("note", "Nothing to preview", "The package's widgets, tools and routes appear here once it has some that build."));
  }
}

document.addEventListener("visibilitychange", listen);
listen();
