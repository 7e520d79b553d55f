// The bar that says who calls, and under which scenario.
import { ask } from "./api.ts";
import { control, labelled, newId, textInput } from "./controls.ts";
import { memory } from "./memory.ts";
import type { Catalog, Session } from "./state.ts";
import { element, redraw } from "./view.ts";
import { unloadWidgets } from "./widgets.ts";

const ALL = "*";
const RESET = "Reset data";

/** The caller of a scenario that is gone. */
const NOBODY: Session = { userId: "", projectId: "", agentId: "", features: [] };

let usual = NOBODY;
let fault = "";
let drawn = "";

/** Returns why no call can be made under the chosen scenario, or "". */
export function scenarioFault(): string {
  return fault;
}

export function currentSession(): Session {
  const { userId, projectId, agentId, features } = memory.session;
  return { userId: userId || usual.userId, projectId: projectId || usual.projectId, agentId: agentId || usual.agentId, features: features ?? usual.features };
}

export function lacks(needed: string[]): string[] {
  const { features } = currentSession();
  return features.includes(ALL) ? [] : needed.filter((feature) => !features.includes(feature));
}

/** Draws the bar. Only the author changes the scenario: one that is gone stays chosen. `changed` is called when the caller or its data has changed. */
export function showCaller(catalog: Catalog, changed: () => void): void {
  const scenarios = catalog.scenarios ?? [];
  const chosen = scenarios.find(({ name }) => name === memory.scenario);
  const isMissing = !chosen && memory.scenario !== "";
  usual = chosen?.session ?? NOBODY;
  fault = (memory.scenario || catalog.startedWith) && catalog.scenarioFault;
  if (isMissing) fault ||= `testing.json has no scenario named "${memory.scenario}". Restore it, or choose another.`;

  // A redraw would close the open list of scenarios.
  const content = JSON.stringify([scenarios, catalog.features, catalog.startedWith, fault, memory.scenario, memory.session]);
  if (content === drawn) return;
  drawn = content;

  const own = catalog.startedWith ? `${catalog.startedWith} (--scenario)` : "None";
  const options = [new Option(own, ""), ...scenarios.slice(1).map(({ name }) => new Option(name, name))];
  if (isMissing) options.push(new Option(`${memory.scenario} (missing)`, memory.scenario));
  const select = control("select", "bench-input", { value: memory.scenario, ariaInvalid: fault ? "true" : null }, ...options);
  select.onchange = () => {
    Object.assign(memory, { scenario: select.value, session: {} });
    showCaller(catalog, changed);
    changed();
  };
  const idField = (label: string, key: "userId" | "projectId" | "agentId"): HTMLElement => {
    const input = textInput(currentSession()[key], (text) => edit({ [key]: text.trim() }), usual[key]);
    return labelled(label, Object.assign(input, { onchange: changed }));
  };
  const scenarioField = labelled("Scenario", select);
  scenarioField.classList.add("bench-scenario");
  if (memory.scenario && !fault) scenarioField.append(resetButton(changed));
  const warning = control("div", "bench-fault", { id: newId(), role: "alert" }, fault && `No call is made under this scenario: ${fault}`);
  select.setAttribute("aria-describedby", warning.id);
  redraw(
    "caller",
    scenarioField,
    idField("User", "userId"),
    idField("Project", "projectId"),
    idField("Agent", "agentId"),
    featureSwitches(catalog.features ?? [], changed),
    warning,
  );
}

function edit(changes: Partial<Session>): void {
  Object.assign(memory.session, changes);
  drawn = "";
}

function featureSwitches(named: string[], changed: () => void): HTMLElement {
  const names = [...new Set([ALL, ...named, ...currentSession().features])];
  const mark = (): void => boxes.forEach((box) => (box.checked = lacks([box.value]).length === 0));
  const boxes = names.map((name) => {
    const box = control("input", "bench-check", { type: "checkbox", value: name });
    box.onchange = () => {
      const checked = boxes.filter((each) => each.checked && each.value !== ALL).map(({ value }) => value);
      edit({ features: name !== ALL ? checked : box.checked ? [ALL] : [] });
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
