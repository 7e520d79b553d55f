// Edits the input of a tool or a route, and shows its faults at their fields.
import { control, labelled, muted, textInput } from "./controls.ts";
import { membersOf, NO_VALUE, pointerOf, textOf, unreadable, withPart, type Draft, type Fault, type Path } from "./draft.ts";
import { hasBody, parametersOf, type Endpoint } from "./endpoint.ts";
import { focusField, focusFirstFault, markFaults, withFaults } from "./faults.ts";
import { schemaForm } from "./form.ts";
import type { Input } from "./memory.ts";
import type { Schema } from "./schema.ts";
import { element, replaceContent } from "./view.ts";

export class Editor {
  readonly panes = element("div", "bench-panes");
  private readonly fields = element("fieldset", "bench-pane");
  private readonly json = control("textarea", "bench-input bench-json", { spellcheck: false });
  private endpoint!: Endpoint;
  /** Why the last call was stopped or refused. Each goes when its value is edited. */
  private verdicts: Fault[] = [];

  constructor(private readonly input: Input) {
    this.json.oninput = () => {
      input.payload = this.json.value;
      if (this.endpoint.schema) this.drawFields();
      this.edited("");
    };
  }

  draw(endpoint: Endpoint): void {
    this.endpoint = endpoint;
    this.json.value = textOf(this.input.payload);
    this.drawFields();
    if (!this.panes.hasChildNodes()) {
      const raw = withFaults(labelled(endpoint.schema ? "Arguments as JSON" : "Body as JSON", this.json), this.json, "");
      this.panes.append(this.fields, ...(hasBody(endpoint) ? [element("div", "bench-pane bench-raw", raw)] : []));
    }
    this.mark();
  }

  /** Reports whether the input can be sent. If not, the first field at fault gets the focus. */
  check(): boolean {
    const missing = parametersOf(this.endpoint).filter((name) => name !== "*" && !this.input.parameters[name]);
    const faults = [...missing.map((pointer) => ({ pointer, message: NO_VALUE })), ...unreadable(this.input.payload)];
    this.showVerdicts(faults);
    focusFirstFault(this.panes);
    return faults.length === 0;
  }

  showVerdicts(faults: Fault[]): void {
    this.verdicts = faults;
    this.mark();
  }

  private mark(): void {
    // An item that was just added is not at fault until the author tries to send it.
    const isNew = ({ pointer, message }: Fault): boolean => message !== NO_VALUE && !this.verdicts.some((verdict) => verdict.pointer === pointer);
    markFaults(this.panes, [...this.verdicts, ...unreadable(this.input.payload).filter(isNew)]);
  }

  private edited(pointer: string): void {
    const holds = (outer: string, inner: string): boolean => `${inner}/`.startsWith(`${outer}/`);
    this.showVerdicts(this.verdicts.filter((verdict) => !holds(verdict.pointer, pointer) && !holds(pointer, verdict.pointer)));
  }

  private drawFields(): void {
    const { schema } = this.endpoint;
    if (!schema) return replaceContent(this.fields, ...this.addressFields());
    const { payload } = this.input;
    const members = membersOf(textOf(payload).trim() ? payload : "{}");
    // An edit of a field would replace the text that cannot be read. The old fields stay, so that the page does not jump at each key.
    this.fields.disabled = !members;
    if (members) replaceContent(this.fields, ...this.argumentFields(schema, members));
    else if (!this.fields.hasChildNodes()) this.fields.append(muted("The fields return when the JSON is an object."));
  }

  private argumentFields(schema: Schema, members: Map<string, Draft>): HTMLElement[] {
    const set = (path: Path, value: Draft | undefined): void => {
      this.input.payload = withPart(this.input.payload, path, value)!;
      this.json.value = textOf(this.input.payload);
      this.edited(pointerOf(path));
    };
    const reshape = (path: Path, value: Draft | undefined, focused: Path): void => {
      set(path, value);
      this.drawFields();
      // The items after a removed one have other indexes now.
      this.edited(pointerOf(typeof path.at(-1) === "number" ? path.slice(0, -1) : path));
      focusField(this.fields, pointerOf(focused));
    };
    return schemaForm(schema, members, { set, reshape });
  }

  private addressFields(): HTMLElement[] {
    const { input } = this;
    const fields = parametersOf(this.endpoint).map((name) => {
      const field = textInput(input.parameters[name] ?? "", (text) => {
        input.parameters[name] = text;
        this.edited(name);
      });
      return withFaults(labelled(name, field, element("span", "bench-type", name === "*" ? "the rest of the path" : "in the path")), field, name);
    });
    return [...fields, labelled("Query", textInput(input.query, (text) => (input.query = text), "key=value&other=value"))];
  }
}
