// A form made from a schema. What has no field of its own, or does not fit its field, is edited as JSON.
import { button, control, formatJSON, labelled, muted, submitOnEnter, textInput } from "./controls.ts";
import { itemsOf, membersOf, pointerOf, syntaxError, textOf, type Draft, type Path } from "./draft.ts";
import { withFaults } from "./faults.ts";
import { blank, choicesOf, flatten, summary, typeOf, type Schema } from "./schema.ts";
import { element } from "./view.ts";

const LONGEST_ONE_LINE = 200;

/** The fields keep no values: they report each edit to the owner of the draft. Undefined stands for a value that is left out. */
export interface Edits {
  set(path: Path, value: Draft | undefined): void;
  /** Sets a value whose fields then differ, and moves the focus. */
  reshape(path: Path, value: Draft | undefined, focused: Path): void;
}

/** One value in the form. */
interface Slot {
  root: Schema;
  edits: Edits;
  schema: Schema;
  path: Path;
  name: string;
  required: boolean;
  value: Draft | undefined;
}

export function schemaForm(root: Schema, members: Map<string, Draft>, edits: Edits): HTMLElement[] {
  const fields = memberFields({ root, edits, schema: flatten(root, root), path: [], name: "", required: true, value: undefined }, members);
  return fields.length > 0 ? fields : [muted("The schema names no arguments.")];
}

/** Members that the schema does not name get a field too, so that the form shows all that is sent. */
function memberFields(slot: Slot, members: Map<string, Draft>): HTMLElement[] {
  const { properties = {}, additionalProperties, required } = slot.schema;
  return [...new Set([...Object.keys(properties), ...members.keys()])].map((name) =>
    field({
      ...slot,
      schema: flatten(Object.hasOwn(properties, name) ? properties[name] : additionalProperties, slot.root),
      path: [...slot.path, name],
      name,
      required: required?.includes(name) ?? false,
      value: members.get(name),
    }),
  );
}

const isItem = ({ path }: Slot): boolean => typeof path.at(-1) === "number";

function field(slot: Slot): HTMLElement {
  const { schema, value } = slot;
  const type = choicesOf(schema) ? "" : typeOf(schema);
  const members = type === "object" && schema.properties && membersOf(value ?? "{}");
  if (members) return group(slot, objectFields(slot, members));
  const items = type === "array" && !Array.isArray(schema.items) && itemsOf(value ?? []);
  if (items) return group(slot, arrayFields(slot, items));
  const input = Object.assign(inputFor(slot), { ariaRequired: String(slot.required) });
  return withFaults(labelled(slot.name, input, ...remarks(slot)), input, pointerOf(slot.path), schema.description);
}

function remarks(slot: Slot): HTMLElement[] {
  return [...(slot.required && !isItem(slot) ? [element("span", "bench-required", "required")] : []), element("span", "bench-type", summary(slot.schema))];
}

function inputFor(slot: Slot): HTMLElement {
  const { schema, path, edits } = slot;
  const [type, choices, text] = [typeOf(schema), choicesOf(schema), textOf(slot.value ?? "")];
  const value: unknown = syntaxError(text) ? undefined : JSON.parse(text);
  const placeholder = schema.default === undefined || isItem(slot) ? "" : `default: ${JSON.stringify(schema.default)}`;
  // An item cannot be left out, so an empty one stays, and stops the call.
  const set = (next: string): void => edits.set(path, next.trim() || isItem(slot) ? next : undefined);

  const chosen = choices?.findIndex((choice) => formatJSON(choice) === formatJSON(value)) ?? -1;
  if (choices && (text === "" || chosen >= 0)) {
    // Without quotes, "1" would look like 1, and "not set" like no choice.
    const isWord = (choice: unknown): choice is string => typeof choice === "string" && /^\S+$/.test(choice);
    const options = (choices.every(isWord) ? choices : choices.map((choice) => JSON.stringify(choice))).map((label) => new Option(label));
    const select = control("select", "bench-input", { selectedIndex: chosen + 1 }, new Option(placeholder || "not set"), ...options);
    select.onchange = () => set(formatJSON(choices[select.selectedIndex - 1]));
    return select;
  }
  if (type === "string" && (text === "" || typeof value === "string")) {
    // A text area even for a short text, since an input drops line breaks.
    const isLong = (schema.maxLength ?? 0) > LONGEST_ONE_LINE || String(value).includes("\n");
    const area = control("textarea", `bench-input ${isLong ? "bench-long" : ""}`, { value: String(value ?? ""), rows: isLong ? 3 : 1 });
    const emptyText = "an empty text";
    area.placeholder = value === "" || isItem(slot) ? emptyText : placeholder;
    area.oninput = () => {
      area.placeholder = isItem(slot) ? emptyText : placeholder;
      set(area.value || isItem(slot) ? JSON.stringify(area.value) : "");
    };
    return isLong ? area : submitOnEnter(area);
  }
  // Not type="number", which gives an empty value for what it cannot read.
  if ((type === "number" || type === "integer") && !text.includes("\n")) return textInput(text, set, placeholder);
  const area = control("textarea", "bench-input bench-json", { value: text, placeholder, rows: 2, spellcheck: false });
  area.oninput = () => set(area.value);
  return area;
}

function group(slot: Slot, fields: HTMLElement[]): HTMLElement {
  const head = element("div", "bench-field-head", element("span", "bench-label", slot.name), ...remarks(slot));
  const made = control("div", "bench-field", { role: "group", ariaLabel: slot.name }, head);
  withFaults(made, made, pointerOf(slot.path), slot.schema.description).append(element("div", "bench-nested", ...fields));
  return made;
}

function smallButton(text: string, subject: string, onclick: () => void): HTMLElement {
  return Object.assign(button(text, onclick, "bench-small"), { ariaLabel: `${text} ${subject}` });
}

/** An object shows its fields only once it is added, which also ends a recursive schema. */
function objectFields(slot: Slot, members: Map<string, Draft>): HTMLElement[] {
  const { name, path, edits } = slot;
  if (slot.value === undefined) return [smallButton("Add", name, () => edits.reshape(path, "{}", path))];
  return [...memberFields(slot, members), ...(slot.required ? [] : [smallButton("Remove", name, () => edits.reshape(path, undefined, path))])];
}

function arrayFields(slot: Slot, items: Draft[]): HTMLElement[] {
  const { path, edits } = slot;
  const schema = flatten(slot.schema.items, slot.root);
  const remove = (index: number): void => {
    if (items.length === 1) edits.reshape(path, slot.required ? [] : undefined, path);
    else edits.reshape([...path, index], undefined, [...path, Math.min(index, items.length - 2)]);
  };
  const rows = items.map((value, index) => {
    const name = `${slot.name}[${index}]`;
    return element("div", "bench-item", field({ ...slot, schema, path: [...path, index], name, required: true, value }), smallButton("Remove", name, () => remove(index)));
  });
  const end = [...path, items.length];
  return [...rows, element("div", "", smallButton("Add", `to ${slot.name}`, () => edits.reshape(end, blank(schema), end)))];
}
