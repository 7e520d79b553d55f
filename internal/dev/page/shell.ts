// Decides which screen the page shows, from the address and the last build.
import { callScreen } from "./call.ts";
import { currentSession, showCaller } from "./caller.ts";
import { endpointsOf, type Endpoint } from "./endpoint.ts";
import { findingsScreen, showErrors } from "./findings.ts";
import { memory, recall, type Entry } from "./memory.ts";
import { modelScreen } from "./model.ts";
import { hashOf, showHistory, showScreens, type Page } from "./navigation.ts";
import type { State } from "./state.ts";
import { part, redraw } from "./view.ts";
import { showWidgets } from "./widgets.ts";

export class Shell {
  private endpoints: Endpoint[] = [];
  private screenId = "";
  private shownEntry: Entry | undefined;

  constructor(private state: State) {
    recall(state.id);
    addEventListener("hashchange", () => this.followAddress());
    addEventListener("keydown", onShortcut);
    part("filter").oninput = () => this.drawNavigation();
    part("filter").onkeydown = ({ key }) => {
      if (key === "Enter") part("screens").querySelector("a")?.click();
    };
    part("screens").onclick = ({ target }) => {
      // A link to the address that the page has already makes no hashchange.
      if ((target as Element).closest("a")?.hash === location.hash) this.followAddress();
    };
    part("caller").onchange = () => this.drawWidgets(); // a typed id counts once it is finished
    part("menu").onclick = () => setMenu(part("menu").ariaExpanded !== "true");
    part("skip").onclick = focusScreen;
    this.update(state);
  }

  /** Shows a build. An editor whose tool has not changed is left alone, so that it keeps the focus. */
  update(state: State): void {
    const catalogChanged = this.screenId === "" || JSON.stringify(state.catalog) !== JSON.stringify(this.state.catalog);
    this.state = state;
    document.title = `${state.name} · neuralis dev`;
    part("name").textContent = state.name;
    showErrors(state.findings ?? []);
    if (catalogChanged) {
      this.endpoints = endpointsOf(state.catalog);
      showCaller(state.catalog, () => this.draw());
    }
    if (catalogChanged || !this.endpoint()) {
      this.choose(this.addressedId() ?? this.firstId());
      this.draw();
    } else {
      this.drawDetail();
      this.drawNavigation();
      this.drawWidgets();
    }
  }

  private pages(): Page[] {
    return [
      ...(this.state.hasPreview ? [{ id: "widgets", title: "Widgets" }] : []),
      { id: "model", title: "What the model sees" },
      { id: "findings", title: "Findings", count: this.state.findings?.length },
    ];
  }

  private endpoint(): Endpoint | undefined {
    return this.endpoints.find(({ id }) => id === this.screenId);
  }

  private addressedId(): string | undefined {
    return [...this.endpoints, ...this.pages()].find(({ id }) => hashOf(id) === location.hash)?.id;
  }

  private firstId(): string {
    if (this.state.hasPreview) return "widgets";
    return this.endpoints[0]?.id ?? (this.state.findings ? "findings" : "model");
  }

  private choose(id: string): void {
    this.screenId = id;
    if (this.shownEntry?.screen !== id) this.shownEntry = memory.history.find(({ screen }) => screen === id);
  }

  private followAddress(): void {
    const id = location.hash ? this.addressedId() : this.firstId();
    if (!id) return;
    this.choose(id);
    this.draw();
    setMenu(false);
    focusScreen();
  }

  /** Puts an earlier call's input and caller back, and shows its outcome. */
  private reopen(entry: Entry): void {
    Object.assign(memory, structuredClone({ scenario: entry.call.scenario, session: entry.call.session }));
    memory.inputs[entry.screen] = structuredClone(entry.input);
    this.shownEntry = entry;
    showCaller(this.state.catalog, () => this.draw());
    history.pushState(null, "", hashOf(entry.screen));
    this.followAddress();
  }

  private draw(): void {
    const id = this.screenId;
    part("widgets").hidden = id !== "widgets";
    part("screen").hidden = id === "widgets";
    part("caller").hidden = id === "findings";
    part("findings").hidden = id === "findings";
    redraw("screen", ...this.screen());
    this.drawDetail();
    this.drawNavigation();
    this.drawWidgets();
  }

  private drawDetail(): void {
    const { id, name, version, catalog } = this.state;
    const trust = catalog.scenarios?.find((scenario) => scenario.name === memory.scenario)?.trust;
    part("detail").textContent = [id === name ? "" : id, version, trust].filter(Boolean).join(" · ");
  }

  private drawWidgets(): void {
    showWidgets(this.state.revision, memory.scenario, currentSession());
  }

  private screen(): HTMLElement[] {
    const endpoint = this.endpoint();
    if (this.screenId === "model") return modelScreen();
    if (this.screenId === "findings") return findingsScreen(this.state.findings ?? []);
    if (!endpoint) return [];
    const made = callScreen(endpoint, this.shownEntry, (entry) => {
      if (entry.screen !== this.screenId) return this.drawNavigation();
      this.shownEntry = entry;
      // The screen may have been drawn again while the call ran.
      return made[0].isConnected ? this.drawNavigation() : this.draw();
    });
    return made;
  }

  private drawNavigation(): void {
    showScreens(this.endpoints, this.pages(), this.screenId);
    const callable = (entry: Entry): boolean => this.endpoints.some(({ id }) => id === entry.screen);
    showHistory(memory.history.filter(callable), this.shownEntry, (entry) => this.reopen(entry));
  }
}

function setMenu(open: boolean): void {
  part("menu").ariaExpanded = String(open);
}

function focusScreen(): void {
  (part("screen").querySelector<HTMLElement>(".bench-title") ?? part("widgets")).focus({ preventScroll: true });
  scrollTo(0, 0);
}

function onShortcut(event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  const dialog = document.querySelector("dialog[open]");
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    (dialog ?? part("screen")).querySelector("form")?.requestSubmit();
  } else if (event.key === "/" && !dialog && !target.matches("input, textarea, select")) {
    event.preventDefault();
    setMenu(true);
    (part("filter") as HTMLInputElement).select();
    part("filter").focus();
  }
}
