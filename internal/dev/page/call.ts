// The screen on which one tool or route is called.
import { NoAnswer } from "./api.ts";
import { lacks } from "./caller.ts";
import { badge, control, empty, heading, muted } from "./controls.ts";
import { textOf } from "./draft.ts";
import { Editor } from "./editor.ts";
import { blankInput, type Endpoint } from "./endpoint.ts";
import { focusFirstFault } from "./faults.ts";
import { memory, shown, type Entry, type Input } from "./memory.ts";
import { outcomeCard, verdictOf } from "./outcome.ts";
import { running, send } from "./send.ts";
import { placeLink } from "./source.ts";
import { announce, element, failure, replaceContent } from "./view.ts";
import { cardsFor } from "./widgets.ts";

export class CallScreen {
  readonly parts: HTMLElement[];
  private readonly input: Input;
  private readonly editor: Editor;
  private readonly intro = element("header", "bench-intro");
  private readonly warning = element("span", "bench-warning");
  private readonly submit = element("button", "bench-button bench-primary");
  private readonly result = element("div", "bench-outcome", empty("The result, the logs and the calls to the host appear here."));
  private drawnEndpoint = "";
  private drawnResult: Entry | Error | undefined;

  /** `changed` must update the screen that is then open, which may be another by the time a call ends. */
  constructor(
    private endpoint: Endpoint,
    private readonly changed: () => void,
  ) {
    this.input = memory.inputs[endpoint.id] ??= blankInput(endpoint);
    this.editor = new Editor(this.input);
    const shortcut = element("kbd", "bench-type", navigator.platform.startsWith("Mac") ? "⌘ Enter" : "Ctrl Enter");
    const form = control("form", "bench-card", { noValidate: true, ariaLabel: "Input" }, this.editor.panes, element("footer", "bench-card-foot", this.warning, shortcut, this.submit));
    form.onsubmit = (event) => {
      event.preventDefault();
      if (!running.has(endpoint.id)) void this.run();
    };
    this.parts = [this.intro, form, this.result];
  }

  /** Draws only what has changed, so that the rest stays as the author arranged it. */
  update(endpoint: Endpoint): void {
    this.endpoint = endpoint;
    if (this.drawnEndpoint !== JSON.stringify(endpoint)) {
      this.drawnEndpoint = JSON.stringify(endpoint);
      replaceContent(this.intro, ...introduction(endpoint));
      this.editor.draw(endpoint);
    }
    this.warning.textContent = refusalWarning(endpoint);
    const isRunning = running.has(endpoint.id);
    // Not `disabled`, which would take the focus from the button.
    this.result.ariaBusy = this.submit.ariaDisabled = isRunning ? "true" : null;
    this.submit.textContent = isRunning ? "Running…" : endpoint.method ? "Send" : "Run";

    const result = shown.get(endpoint.id);
    if (!result || result === this.drawnResult) return;
    this.drawnResult = result;
    if (result instanceof Error) {
      const title = result instanceof NoAnswer ? "The call may have run" : "Nothing was called";
      return this.result.replaceChildren(Object.assign(failure(title, result), { role: "alert" }));
    }
    this.result.replaceChildren(outcomeCard(result), ...(result.isCut ? [] : [cardsFor(result.call, result.outcome.result)]));
    if (result.call.payload === textOf(this.input.payload)) this.editor.showVerdicts(result.outcome.faults ?? []);
  }

  private async run(): Promise<void> {
    const { endpoint, editor } = this;
    if (!editor.check()) {
      shown.set(endpoint.id, new Error("Mend the marked fields."));
      return this.changed();
    }
    const sent = send(endpoint, this.input).catch((cause: Error) => cause);
    this.changed();
    const result = await sent;
    shown.set(endpoint.id, result);
    this.changed();
    if (!(result instanceof Error)) announce(`${endpoint.name}: ${verdictOf(result)}`);
    if (editor.panes.querySelector("[aria-invalid]")) focusFirstFault(editor.panes);
    else this.result.firstElementChild?.firstElementChild?.scrollIntoView({ block: "nearest" });
  }
}

function introduction({ name, method, description, category, features, file }: Endpoint): HTMLElement[] {
  const title = heading(...(method ? [element("span", "bench-key", method), " "] : []), name);
  title.classList.add("bench-name");
  const badges = [...(category ? [badge(category, "note")] : []), ...features.map((feature) => badge(`needs ${feature}`))];
  return [element("div", "bench-row", title, ...badges, placeLink(file)), ...(description ? [muted(description)] : [])];
}

export function refusalWarning({ features }: Endpoint): string {
  const missing = lacks(features);
  return missing.length > 0 ? `This caller lacks ${missing.join(", ")}, and will be refused.` : "";
}
