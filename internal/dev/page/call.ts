// The screen on which one tool or route is called.
import { ask } from "./api.ts";
import { currentSession, lacks } from "./caller.ts";
import { badge, control, empty, heading, muted, parseJSON } from "./controls.ts";
import type { Endpoint } from "./endpoint.ts";
import { addToHistory, memory, type Entry } from "./memory.ts";
import { outcomeCard, verdictOf } from "./outcome.ts";
import { placeLink } from "./source.ts";
import { element, failure, part } from "./view.ts";

/** Returns the screen, with the outcome of an entry of the history if one is given. */
export function callScreen(endpoint: Endpoint, shown: Entry | undefined, onCalled: (entry: Entry) => void): HTMLElement[] {
  const input = (memory.inputs[endpoint.id] ??= { payload: endpoint.blankPayload, parameters: {}, query: "" });
  const result = element("div", "bench-outcome", shown ? outcomeCard(shown) : empty("The result, the logs and the calls to the host appear here."));
  const submit = control("button", "bench-button bench-primary", {}, endpoint.method ? "Send" : "Run");
  const shortcut = element("kbd", "bench-type", navigator.platform.startsWith("Mac") ? "⌘ Enter" : "Ctrl Enter");
  const foot = element("footer", "bench-card-foot", refusalWarning(endpoint), shortcut, submit);
  const form = control("form", "bench-card", { noValidate: true, ariaLabel: "Input" }, element("div", "bench-panes", ...endpoint.editor(input)), foot);

  const send = async (): Promise<void> => {
    const parsed = parseJSON(input.payload);
    if (parsed instanceof Error) throw new Error(`The input is not JSON: ${parsed.message}`);
    const call = { scenario: memory.scenario, session: currentSession(), payload: input.payload, ...endpoint.callee(input) };
    const entry = { screen: endpoint.id, input: structuredClone(input), call, writes: endpoint.writes, outcome: await ask("call", call) };
    addToHistory(entry);
    result.replaceChildren(outcomeCard(entry));
    part("announcement").textContent = `${endpoint.name}: ${verdictOf(entry)}`;
    onCalled(entry);
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    // Not `disabled`, which would take the focus from the button.
    if (result.ariaBusy) return;
    result.ariaBusy = submit.ariaDisabled = "true";
    await send().catch((cause) => result.replaceChildren(Object.assign(failure("Nothing was called", cause), { role: "alert" })));
    result.ariaBusy = submit.ariaDisabled = null;
    result.firstElementChild?.firstElementChild?.scrollIntoView({ block: "nearest" });
  };
  return [introduction(endpoint), form, result];
}

function introduction({ name, method, description, category, features, file }: Endpoint): HTMLElement {
  const title = heading(...(method ? [element("span", "bench-key", method), " "] : []), name);
  title.classList.add("bench-name");
  const badges = [...(category ? [badge(category, "note")] : []), ...features.map((feature) => badge(`needs ${feature}`))];
  return element("header", "bench-intro", element("div", "bench-row", title, ...badges, placeLink(file)), ...(description ? [muted(description)] : []));
}

function refusalWarning({ features }: Endpoint): HTMLElement {
  const missing = lacks(features);
  return element("span", "bench-warning", missing.length > 0 ? `This caller lacks ${missing.join(", ")}, and will be refused.` : "");
}
