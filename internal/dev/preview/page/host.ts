// Plays the host's React side: shares React, attaches each module, and mounts what they register in one tree.
import type { ComponentClass, ErrorInfo, ReactNode } from "react";
import type { RootOptions } from "react-dom/client";
import { soleAnswer } from "./cards.ts";
import { makePort } from "./port.ts";
import { failure, setOwnerStack } from "./problems.ts";
import { type Component, Registry } from "./registry.ts";
import { type Module, request, type Scene } from "./scene.ts";
import { log, notice, part } from "./view.ts";
import type { Panel, Workspace } from "./workspace.ts";

export const PLATFORM_CLIENT = "@neuralis/package-system/client";
const HOST_SCRIPT = "/_preview/host.js";
const PROVIDER_SLOT = "workspace.provider:";
const VISIBLE_SLOTS = ["workspace.banner", "workspace.emptyState", "workspace.projectSettings", "dock.agentActivity"];

interface SharedTable {
  readSharedModule(id: "react"): typeof import("react");
  readSharedModule(id: "react-dom"): typeof import("react-dom");
  readSharedModule(id: "react-dom/client"): typeof import("react-dom/client");
  readSharedModule(id: typeof PLATFORM_CLIENT): { WorkspaceHostPortProvider?: Component };
}

interface BoundaryProps {
  title: string;
  children?: ReactNode;
}

export class Host {
  private readonly registry = new Registry();
  private readonly react: typeof import("react");
  private readonly port: Record<string, unknown>;
  private readonly Boundary: ComponentClass<BoundaryProps>;

  private constructor(
    private readonly table: SharedTable,
    private readonly scene: Scene,
    private readonly workspace: Workspace,
  ) {
    this.react = table.readSharedModule("react");
    this.port = makePort(this.react, scene, workspace);
    this.Boundary = makeBoundary(this.react);
    setOwnerStack(() => this.react.captureOwnerStack?.());
  }

  /** Publishes the package's own React. */
  static async start(scene: Scene, workspace: Workspace): Promise<Host> {
    try {
      return new Host(await import(HOST_SCRIPT), scene, workspace);
    } catch (cause) {
      await request(HOST_SCRIPT); // a failed import hides the server's answer, which says what to install
      throw cause;
    }
  }

  async attach({ name, entry, css }: Module): Promise<void> {
    const [exports] = await Promise.all([import(entry), css && linkStylesheet(css)]);
    for (const [exportName, install] of Object.entries(exports)) {
      if (/^install.*HostComponents$/.test(exportName) && typeof install === "function") {
        install({ registry: this.registry.forPackage(name), port: this.port });
      }
    }
  }

  /** Mounts the workspace's panels, and keeps them current. */
  mount(): void {
    const explain = (title: string, cause: unknown, { componentStack }: ErrorInfo): Promise<HTMLElement> => {
      console.error(cause);
      return failure(`${title} threw`, cause, componentStack);
    };
    const options: RootOptions = {
      onUncaughtError: (cause, info) => void explain("A provider", cause, info).then((shown) => part("notices").append(shown)),
      onCaughtError: (cause, info) => {
        const boundary = info.errorBoundary;
        if (boundary instanceof this.Boundary) void explain((boundary.props as BoundaryProps).title, cause, info).then((shown) => boundary.setState({ shown }));
        else void explain("A component within an error boundary", cause, info).then(log);
      },
    };
    const container = document.body.appendChild(document.createElement("div"));
    const root = this.table.readSharedModule("react-dom/client").createRoot(container, options);
    this.workspace.onChange = (): void => root.render(this.tree());
    const update = (): void => {
      for (const slot of soleAnswer ? [] : VISIBLE_SLOTS) {
        if (this.registry.find(slot) && !this.workspace.panels.some(({ id }) => id === slot)) {
          this.workspace.open({ kind: "slot", id: slot, type: slot, title: "Slot", renderer: "direct", import: slot });
        }
      }
      this.workspace.onChange();
    };
    this.registry.subscribe(update);
    update();
  }

  private tree(): ReactNode {
    const { createElement } = this.react;
    const { createPortal } = this.table.readSharedModule("react-dom");
    const direct = this.workspace.panels.filter(({ surface }) => surface.renderer === "direct" && !surface.lacks);
    let tree: ReactNode = direct.map((panel) => createPortal(this.content(panel), panel.body, panel.id));
    for (const { componentImport, Component } of this.registry.list().toReversed()) {
      if (componentImport.startsWith(PROVIDER_SLOT)) tree = createElement(Component, null, tree);
    }
    // The name of the provider's prop is not public, so it gets both of the usual ones.
    const { WorkspaceHostPortProvider } = this.table.readSharedModule(PLATFORM_CLIENT);
    return WorkspaceHostPortProvider ? createElement(WorkspaceHostPortProvider, { port: this.port, value: this.port }, tree) : tree;
  }

  private content({ id, title, surface, opening, state, hidden, data }: Panel): ReactNode {
    const { createElement, Suspense } = this.react;
    const Component = this.registry.find(surface.import);
    if (!Component) {
      const registered = this.registry.list().map(({ componentImport }) => componentImport);
      const advice = `Pass that as componentImport to registry.register(). Registered: ${registered.join(", ") || "nothing"}`;
      return embed(this.react, notice("error", `Nothing is registered as "${surface.import}"`, advice));
    }
    if (surface.tools && !data) return embed(this.react, notice("note", "No result yet", `Call ${surface.tools.join(" or ")} to draw this card.`));
    const props = surface.kind === "widget" ? { agentId: opening.agentId ?? this.scene.agentId, widgetId: id, state, hidden } : { ...data };
    // The key gives each result a new card, also after one that threw.
    return createElement(this.Boundary, { title, key: JSON.stringify(data) }, createElement(Suspense, null, createElement(Component, props)));
  }
}

/** Shows one of the stage's own elements in React's tree. */
function embed(react: typeof import("react"), shown: HTMLElement): ReactNode {
  return react.createElement("div", { className: "stage-inset", ref: (node: HTMLElement | null) => node?.replaceChildren(shown) });
}

function makeBoundary(react: typeof import("react")): ComponentClass<BoundaryProps> {
  return class Boundary extends react.Component<BoundaryProps, { failed?: boolean; shown?: HTMLElement }> {
    override state: { failed?: boolean; shown?: HTMLElement } = {};

    static getDerivedStateFromError(): { failed: boolean } {
      return { failed: true };
    }

    override render(): ReactNode {
      if (!this.state.failed) return this.props.children;
      return this.state.shown && embed(react, this.state.shown);
    }
  };
}

function linkStylesheet(href: string): Promise<unknown> {
  return new Promise((resolve) => {
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload: resolve, onerror: resolve });
    document.head.append(link);
  });
}
