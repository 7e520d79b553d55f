// The bar that says who calls, and under which scenario.
import { ask } from "./api.ts";
import { control, labelled, textInput } from "./controls.ts";
import { memory } from "./memory.ts";
import type { Catalog, Session } from "./state.ts";
import { element, redraw } from "./view.ts";
import { unloadWidgets } from "./widgets.ts";

const ALL = "*";
const RESET = "Reset data";

let usual: Session = { userId: "", projectId: "", agentId: "", features: [ALL] };

export function currentSession(): Session {
  const { userId, projectId, agentId, features } = memory.session;
  return { userId: userId || usual.userId, projectId: projectId || usual.projectId, agentId: agentId || usual.agentId, features: features ?? usual.features };
}

export function lacks(needed: string[]): string[] {
  const { features } = currentSession();
  return features.includes(ALL) ? [] : needed.filter((feature) => !features.includes(feature));
}

/** Draws the bar. `changed` is called when the scenario, its data or the caller's features have changed. */
export function showCaller(catalog: Catalog, changed: () => void): void {
  const scenarios = catalog.scenarios ?? [];
  const index = scenarios.findIndex(({ name }) => name === memory.scenario);
  if (index < 0) memory.scenario = "";
  usual = scenarios[Math.max(index, 0)]?.session ?? usual;

  const own = catalog.startedWith ? `${catalog.startedWith} (--scenario)` : "None";
  const select = control("select", "bench-input", { value: memory.scenario }, ...scenarios.map(({ name }) => new Option(name || own, name)));
  select.onchange = () => {
    Object.assign(memory, { scenario: select.value, session: {} });
    showCaller(catalog, changed);
    changed();
  };
  const idField = (label: string, key: "userId" | "projectId" | "agentId"): HTMLElement =>
    labelled(label, textInput(currentSession()[key], (text) => (memory.session[key] = text.trim()), usual[key]));
  const scenarioField = labelled("Scenario", select);
  scenarioField.classList.add("bench-scenario");
  if (memory.scenario) scenarioField.append(resetButton(changed));
  redraw(
    "caller",
    scenarioField,
    idField("User", "userId"),
    idField("Project", "projectId"),
    idField("Agent", "agentId"),
    featureSwitches(catalog.features ?? [], changed),
  );
}

function featureSwitches(named: string[], changed: () => void): HTMLElement {
  const names = [...new Set([ALL, ...named, ...currentSession().features])];
  const mark = (): void => boxes.forEach((box) => (box.checked = lacks([box.value]).length === 0));
  const boxes = names.map((name) => {
    const box = control("input", "bench-check", { type: "checkbox", value: name });
    box.onchange = () => {
      const checked = boxes.filter((each) => each.checked && each.value !== ALL).map(({ value }) => value);
      memory.session.features = name !== ALL ? checked : box.checked ? [ALL] : [];
      mark();
      changed();
    };
    return box;
  });
  mark();
  const chips = boxes.map((box) => element("label", "bench-chip", box, box.value === ALL ? "all" : box.value));
  const head = element("div", "bench-field-head", element("span", "bench-label", "Features"));
  return control("div", "bench-field bench-features", { role: "group", ariaLabel: "Features" }, head, element("div", "bench-chips", ...chips));
}

function resetButton(changed: () => void): HTMLElement {
  const reset = control("button", "bench-link bench-reset", { type: "button", ariaLive: "polite" }, RESET);
  reset.onclick = async () => {
    reset.textContent = await ask("reset", { scenario: memory.scenario }).then(() => "Done", (cause: Error) => cause.message);
    unloadWidgets();
    changed();
    setTimeout(() => (reset.textContent = RESET), 2000);
  };
  return reset;
}
