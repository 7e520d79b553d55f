// Plays the host: shares React, attaches each module, and mounts what they register.
import type { ComponentType, ReactNode } from "react";
import type { Module, Widget } from "./state.ts";
import { failure, notice } from "./view.ts";

const HOST_SCRIPT = "/_preview/host.js";
const PROVIDER_SLOT = "workspace.provider:";
const projectId = (): string => "local-project";

type Component = ComponentType<Record<string, unknown>>;

interface Registration {
  packageSlug: string;
  componentImport: string;
  Component: Component;
}

interface SharedTable {
  readSharedModule(id: "react"): typeof import("react");
  readSharedModule(id: "react-dom/client"): typeof import("react-dom/client");
}

export class Host {
  private readonly components = new Map<string, Component>();

  private constructor(private readonly table: SharedTable) {}

  /** Publishes the package's own React. */
  static async start(): Promise<Host> {
    try {
      return new Host(await import(HOST_SCRIPT));
    } catch (cause) {
      // A failed import hides the server's answer, which says what to install.
      const response = await fetch(HOST_SCRIPT);
      throw response.ok ? cause : new Error((await response.json()).error);
    }
  }

  async attach({ name, entry, css }: Module): Promise<void> {
    const [exports] = await Promise.all([import(entry), css && linkStylesheet(css)]);
    const register = ({ packageSlug, componentImport, Component }: Registration): void => {
      if (packageSlug !== name) {
        throw new Error(`register() was given the packageSlug "${packageSlug}", and the host takes only the package's id, "${name}"`);
      }
      this.components.set(componentImport, Component);
    };
    for (const [exportName, install] of Object.entries(exports)) {
      if (/^install.*HostComponents$/.test(exportName) && typeof install === "function") {
        install({ registry: { register }, port: { useProjectId: projectId, getProjectId: projectId } });
      }
    }
  }

  mount(widget: Widget, body: HTMLElement): void {
    const Component = this.components.get(widget.import ?? "");
    if (!Component) {
      const registered = [...this.components.keys()].join(", ") || "nothing";
      body.append(notice("error", `Nothing is registered as "${widget.import}"`, `Pass that as componentImport to registry.register(). Registered: ${registered}`));
      return;
    }
    const { createElement, Suspense } = this.table.readSharedModule("react");
    const props = { agentId: "local-agent", widgetId: widget.id, state: {}, hidden: false };
    let tree: ReactNode = createElement(Suspense, null, createElement(Component, props));
    for (const [slot, Provider] of [...this.components].reverse()) {
      if (slot.startsWith(PROVIDER_SLOT)) tree = createElement(Provider, null, tree);
    }
    const onUncaughtError = (cause: unknown): void => {
      console.error(cause);
      body.replaceChildren(failure("The widget threw", cause));
    };
    this.table.readSharedModule("react-dom/client").createRoot(body, { onUncaughtError }).render(tree);
  }
}

function linkStylesheet(href: string): Promise<unknown> {
  return new Promise((resolve) => {
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload: resolve, onerror: resolve });
    document.head.append(link);
  });
}
