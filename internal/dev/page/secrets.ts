// The screen that sets and removes the package's secrets, through their own routes. No value ever comes back to it.
import { ask, NoAnswer, type SecretState } from "./api.ts";
import { refusalWarning } from "./call.ts";
import { currentSession } from "./caller.ts";
import { badge, button, control, heading, isObject, labelled, muted, submitOnEnter } from "./controls.ts";
import { NO_VALUE } from "./draft.ts";
import { blankInput, type Endpoint } from "./endpoint.ts";
import { markFaults, withFaults } from "./faults.ts";
import { memory } from "./memory.ts";
import { running, send } from "./send.ts";
import { announce, element, failure, type Tone } from "./view.ts";

const STATES: Record<SecretState, [string, Tone?]> = {
  unset: ["not set"],
  stored: ["set", "good"],
  given: ["set by --secret or the scenario", "good"],
  damaged: ["damaged: set it again", "error"],
};

export class SecretsScreen {
  private readonly scope = muted();
  private readonly problem = element("div", "preview-stack");
  private readonly list = element("div", "preview-stack");
  readonly parts = [element("header", "bench-intro", heading("Secrets"), this.scope), this.problem, this.list];
  /** By name. A row outlasts a build, and so does a value that is half typed. */
  private readonly rows = new Map<string, HTMLElement>();
  private endpoints: Endpoint[] = [];
  private lastRequest = 0;

  constructor(private readonly changed: () => void) {}

  async update(endpoints: Endpoint[]): Promise<void> {
    this.endpoints = endpoints;
    const [{ scenario }, session, request] = [memory, currentSession(), ++this.lastRequest];
    const where = scenario ? `in the data of ${scenario}, until its reset or the next build` : "in this server's data";
    this.scope.textContent = `A value is sealed for the project ${session.projectId} ${where}. It is never shown again.`;
    const setters = endpoints.filter(({ secret, method }) => secret && method === "PUT");
    const rows = setters.map(({ secret }) => this.row(secret!));
    if (rows.length !== this.list.children.length || rows.some((row, index) => row !== this.list.children[index])) this.list.replaceChildren(...rows);

    const states = await ask("secrets", { scenario, session }).catch((cause: Error) => cause);
    if (request !== this.lastRequest) return;
    this.problem.replaceChildren(...(states instanceof Error ? [failure("The secrets cannot be read", states)] : []));
    setters.forEach((setter, index) => {
      const state = states instanceof Error ? undefined : states[setter.secret!];
      rows[index].querySelector(".bench-badge")!.replaceWith(state ? badge(...STATES[state]) : badge("unknown"));
      rows[index].querySelector(".bench-warning")!.textContent = refusalWarning(setter);
      rows[index].querySelector<HTMLElement>("[type=button]")!.hidden = !state || state === "unset" || !this.route("DELETE", setter.secret!);
    });
  }

  private route(method: string, name: string): Endpoint | undefined {
    return this.endpoints.find((endpoint) => endpoint.secret === name && endpoint.method === method);
  }

  private row(name: string): HTMLElement {
    const known = this.rows.get(name);
    if (known) return known;
    // A password input would drop the line breaks of a private key, and the browser would offer to keep it.
    const value = submitOnEnter(control("textarea", "bench-input bench-hidden-text", { rows: 1, spellcheck: false, autocomplete: "off", placeholder: "A new value" }));
    const change = async (method: string, payload: string): Promise<void> => {
      const endpoint = this.route(method, name)!;
      if (running.has(endpoint.id)) return;
      const typed = value.value.trim();
      value.value = "";
      value.focus();
      const refusal = await send(endpoint, { ...blankInput(endpoint), payload }).then(
        ({ outcome: { failed, result } }) => (failed ? `was not changed: ${result.status} ${isObject(result.body) ? (result.body.error ?? "") : ""}` : ""),
        (cause: Error) => `${cause instanceof NoAnswer ? "may have changed" : "was not changed"}: ${cause.message}`,
      );
      // An author's own route may quote the value that it refuses.
      const message = (typed ? refusal.replaceAll(typed, "…") : refusal) || `is ${method === "PUT" ? "set" : "removed"}`;
      markFaults(form, refusal ? [{ pointer: name, message }] : []);
      announce(`${name} ${message}`);
      this.changed();
    };
    const field = withFaults(labelled(name, value, badge("…")), value, name);
    const foot = element("div", "bench-row", element("span", "bench-warning"), Object.assign(button("Remove", () => void change("DELETE", "")), { hidden: true }));
    foot.append(element("button", "bench-button bench-primary", "Set"));
    const form = control("form", "bench-card bench-card-body", { ariaLabel: `The secret ${name}` }, field, foot);
    form.onsubmit = (event) => {
      event.preventDefault();
      if (value.value.trim()) return void change("PUT", JSON.stringify({ value: value.value }));
      markFaults(form, [{ pointer: name, message: NO_VALUE }]);
      value.focus();
    };
    this.rows.set(name, form);
    return form;
  }
}
