// Decides which screen the page shows, from the address and the last build.
import { CallScreen } from "./call.ts";
import { currentSession, showCaller } from "./caller.ts";
import { endpointsOf, type Endpoint } from "./endpoint.ts";
import { findingsScreen, showErrors } from "./findings.ts";
import { focusScreen, listenToKeys, setMenu } from "./keyboard.ts";
import { followStart, memory, recall, shown, store, type Entry } from "./memory.ts";
import { modelScreen } from "./model.ts";
import { hashOf, showHistory, showScreens, type Page } from "./navigation.ts";
import { SecretsScreen } from "./secrets.ts";
import type { State } from "./state.ts";
import { element, part, replaceContent } from "./view.ts";
import { showWidgets } from "./widgets.ts";

export class Shell {
  private endpoints: Endpoint[] = [];
  private screenId = "";
  /** Brings the open screen up to date. */
  private updateScreen = (): unknown => undefined;

  constructor(private state: State) {
    addEventListener("hashchange", () => this.followAddress());
    // A hidden tab may be discarded with no further event.
    for (const leaving of ["pagehide", "visibilitychange"]) addEventListener(leaving, () => store(this.state.id));
    listenToKeys();
    part("filter").oninput = () => this.drawNavigation();
    part("screens").onclick = ({ target }) => {
      // A link to the address that the page has already makes no hashchange.
      if ((target as Element).closest("a")?.hash === location.hash) this.followAddress();
    };
    this.update(state);
  }

  /** Shows a build. */
  update(state: State): void {
    // A package that has never loaded has no id yet.
    if (this.screenId === "" || this.state.id === "") recall(state.id);
    followStart(state.catalog.startedWith);
    this.state = state;
    this.endpoints = endpointsOf(state.catalog);
    document.title = `${state.name} · neuralis dev`;
    part("name").textContent = state.name;
    showErrors(state.findings ?? []);
    this.drawCaller();
    const id = this.addressedId() ?? (this.ids().includes(this.screenId) ? this.screenId : this.firstId());
    if (id === this.screenId) this.refresh();
    else this.open(id);
  }

  private pages(): Page[] {
    return [
      ...(this.state.hasPreview ? [{ id: "widgets", title: "Widgets" }] : []),
      ...(this.state.catalog.secrets ? [{ id: "secrets", title: "Secrets" }] : []),
      { id: "model", title: "What the model sees" },
      { id: "findings", title: "Findings", count: this.state.findings?.length },
    ];
  }

  /** A secret's routes have no screens of their own, which would show the value. */
  private listed(): Endpoint[] {
    return this.endpoints.filter(({ secret }) => !secret);
  }

  private ids(): string[] {
    return [...this.listed(), ...this.pages()].map(({ id }) => id);
  }

  private addressedId(): string | undefined {
    return this.ids().find((id) => hashOf(id) === location.hash);
  }

  private firstId(): string {
    if (this.state.hasPreview) return "widgets";
    return this.listed()[0]?.id ?? (this.state.findings ? "findings" : "model");
  }

  private followAddress(): void {
    const id = location.hash ? this.addressedId() : this.firstId();
    if (!id) return;
    this.open(id);
    setMenu(false);
    focusScreen();
  }

  /** Puts an earlier call's input and caller back, and shows its outcome. */
  private reopen(entry: Entry): void {
    // Only the author's changes: the rest of the caller is the scenario's as it is now.
    Object.assign(memory, { scenario: entry.call.scenario, session: structuredClone(entry.changes) });
    memory.inputs[entry.screen] = structuredClone(entry.input);
    shown.set(entry.screen, entry);
    this.drawCaller();
    history.pushState(null, "", hashOf(entry.screen));
    this.followAddress();
  }

  private open(id: string): void {
    this.screenId = id;
    part("widgets").hidden = id !== "widgets";
    part("screen").hidden = id === "widgets";
    part("caller").hidden = id === "findings";
    part("findings").hidden = id === "findings";
    const last = memory.history.find(({ screen }) => screen === id);
    if (last && !shown.has(id)) shown.set(id, last);
    const [parts, update] = this.makeScreen(id);
    part("screen").replaceChildren(...parts);
    this.updateScreen = update;
    this.refresh();
  }

  private makeScreen(id: string): [HTMLElement[], () => unknown] {
    const endpoint = (): Endpoint => this.endpoints.find((each) => each.id === id)!;
    if (endpoint()) {
      const screen = new CallScreen(endpoint(), () => this.refresh());
      return [screen.parts, () => screen.update(endpoint())];
    }
    if (id === "secrets") {
      const screen = new SecretsScreen(() => this.refresh());
      return [screen.parts, () => screen.update(this.endpoints)];
    }
    if (id === "model") return fetchedScreen(...modelScreen());
    if (id === "findings") return fetchedScreen(...findingsScreen(() => this.state.findings ?? []));
    return [[], () => undefined];
  }

  private refresh(): void {
    const { id, name, version, catalog, revision } = this.state;
    const trust = catalog.scenarios?.find((scenario) => scenario.name === memory.scenario)?.trust;
    part("detail").textContent = [id === name ? "" : id, version, trust].filter(Boolean).join(" · ");
    this.updateScreen();
    this.drawNavigation();
    showWidgets(revision, memory.scenario, currentSession());
  }

  private drawCaller(): void {
    showCaller(this.state.catalog, () => this.refresh());
  }

  private drawNavigation(): void {
    const listed = this.listed();
    showScreens(listed, this.pages(), this.screenId);
    const entries = memory.history.filter((entry) => listed.some(({ id }) => id === entry.screen));
    showHistory(entries, shown.get(this.screenId), (entry) => this.reopen(entry));
  }
}

/** Returns a screen whose old body stays until the new one has come, so that the page keeps its height and its scroll. */
function fetchedScreen(intro: HTMLElement, fetchBody: () => Promise<HTMLElement[]>): [HTMLElement[], () => unknown] {
  const body = element("div", "preview-screen");
  let lastRequest = 0;
  const update = async (): Promise<void> => {
    const request = ++lastRequest;
    const parts = await fetchBody();
    if (request === lastRequest) replaceContent(body, ...parts);
  };
  return [[intro, body], update];
}
