// The page's widget section. It owns everything inside the element that it is given, and widgets.css styles it.
import { Host } from "./host.ts";
import type { State, Widget } from "./state.ts";
import { element, failure, notice } from "./view.ts";

const PLATFORM_CLIENT = "@neuralis/package-system/client";

/** Whether the package has anything for this section. */
export function hasWidgets({ widgets, modules }: State): boolean {
  return Boolean(widgets ?? modules);
}

/** Fills the section. It is called once, and a build that changes the section reloads the page. */
export async function showWidgets(state: State, section: HTMLElement): Promise<void> {
  const notices = element("div", "preview-stack");
  const panels = element("div", "preview-grid");
  section.append(notices, panels);
  const host = await attachModules(state, notices);
  for (const widget of state.widgets ?? []) addWidget(widget, host, panels);
}

async function attachModules({ modules, hasPlatformLibrary }: State, notices: HTMLElement): Promise<Host | undefined> {
  if (!modules) return undefined;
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

function addWidget(widget: Widget, host: Host | undefined, panels: HTMLElement): void {
  const body = element(widget.frame ? "iframe" : "div", "preview-widget");
  const detail = element("span", "preview-detail", widget.import ?? widget.url ?? widget.renderer);
  const heading = element("header", "preview-heading", element("h2", "preview-title", widget.title), detail);
  panels.append(element("section", "preview-panel", heading, body));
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
