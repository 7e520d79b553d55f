// Follows the server's builds: the first fills the page, and each good one after it reloads the page.
import { Host } from "./host.ts";
import type { State, Widget } from "./state.ts";
import { addEndpoints, addPanel, failure, notice, part, showFindings, showStatus, widgetBody } from "./view.ts";

const PLATFORM_CLIENT = "@neuralis/package-system/client";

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
  const host = await attachModules(state);
  for (const widget of state.widgets ?? []) addWidget(widget, host);
  addEndpoints("Tools", state.tools);
  addEndpoints("Routes", state.routes);
  if (!part("panels").hasChildNodes()) {
    part("notices").append(notice("note", "Nothing to preview", "The package's widgets, tools and routes appear here once it has some that build."));
  }
}

async function attachModules({ modules, hasPlatformLibrary }: State): Promise<Host | undefined> {
  if (!modules) return undefined;
  const notices = part("notices");
  let host: Host;
  try {
    host = await Host.start();
  } catch (cause) {
    notices.append(failure("React is not available", cause));
    return undefined;
  }
  if (!hasPlatformLibrary && modules.some((module) => module.imports?.includes(PLATFORM_CLIENT))) {
    notices.append(notice("warning", "@neuralis/package-system is not installed", `What is imported from ${PLATFORM_CLIENT} is undefined in this preview.`));
  }
  for (const module of modules) {
    if (!module.built) {
      const advice = module === modules.at(-1) ? "Correct the errors above." : "This package imports from it. Run `neuralis build ui` in its folder.";
      notices.append(notice("error", `${module.name} is not built`, advice));
      return undefined;
    }
    try {
      await host.attach(module);
    } catch (cause) {
      console.error(cause);
      notices.append(failure(`${module.name} did not load`, cause));
      return undefined;
    }
  }
  return host;
}

function addWidget(widget: Widget, host: Host | undefined): void {
  const body = widgetBody(widget.frame ? "iframe" : "div");
  addPanel(widget.title, widget.import ?? widget.url ?? widget.renderer, body);
  if (widget.frame) {
    Object.assign(body, { title: widget.title, src: widget.frame });
  } else if (widget.renderer !== "direct") {
    body.append(notice("note", "Not previewed", "The preview shows direct widgets, and iframes whose page is in the package."));
  } else if (host) {
    host.mount(widget, body);
  } else {
    body.append(notice("note", "Not mounted", "The package's module is not loaded."));
  }
}

document.addEventListener("visibilitychange", listen);
listen();
