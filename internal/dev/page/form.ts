// A form made from a schema. What has no field of its own, or does not fit its field, is edited as JSON.
import { button, control, formatJSON, isObject, jsonEditor, labelled, muted, newId, textInput } from "./controls.ts";
import { blank, choicesOf, flatten, summary, typeOf, type Schema } from "./schema.ts";
import { element } from "./view.ts";

const LONGEST_ONE_LINE = 200;

/** One value in the form. Undefined stands for one that is left out. */
interface Slot {
  root: Schema;
  schema: Schema;
  name: string;
  required: boolean;
  value: unknown;
  changed: (value: unknown) => void;
}

export function schemaForm(root: Schema, value: unknown, changed: (value: unknown) => void): HTMLElement[] {
  if (value !== undefined && !isObject(value)) return [muted("The arguments must be an object.")];
  const fields = memberFields({ root, schema: flatten(root, root), name: "", required: true, value, changed });
  return fields.length > 0 ? fields : [muted("The schema names no arguments.")];
}

function memberFields({ root, schema, value, changed }: Slot): HTMLElement[] {
  // A map keeps the members that the schema does not name, and takes any key.
  const members = new Map(Object.entries(value ?? {}));
  return Object.entries(schema.properties ?? {}).map(([name, member]) =>
    field({
      root,
      schema: flatten(member, root),
      name,
      required: schema.required?.includes(name) ?? false,
      value: members.get(name),
      changed: (next) => {
        members.set(name, next);
        changed(Object.fromEntries(members));
      },
    }),
  );
}

function field(slot: Slot): HTMLElement {
  const { schema, value } = slot;
  const type = typeOf(schema);
  const choices = choicesOf(schema);
  if (!choices && type === "object" && schema.properties && (value === undefined || isObject(value))) return objectField(slot);
  if (!choices && type === "array" && !Array.isArray(schema.items) && (value === undefined || Array.isArray(value))) return arrayField(slot);
  const [input, ...below] = inputFor(slot, type, choices);
  input.ariaRequired = String(slot.required);
  const made = labelled(slot.name, input, ...remarks(slot));
  made.append(...below);
  if (schema.description) {
    const help = control("p", "bench-help", { id: newId() }, schema.description);
    input.setAttribute("aria-describedby", [input.getAttribute("aria-describedby"), help.id].join(" ").trim());
    made.append(help);
  }
  return made;
}

function remarks({ schema, required }: Slot): HTMLElement[] {
  return [...(required ? [element("span", "bench-required", "required")] : []), element("span", "bench-type", summary(schema))];
}

function inputFor({ schema, value, changed }: Slot, type: string, choices: unknown[] | undefined): HTMLElement[] {
  const isUnset = value === undefined;
  const placeholder = schema.default === undefined ? "" : `default: ${JSON.stringify(schema.default)}`;
  const chosen = choices?.findIndex((choice) => formatJSON(choice) === formatJSON(value)) ?? -1;
  if (choices && (isUnset || chosen >= 0)) {
    const options = choices.map((choice) => new Option(typeof choice === "string" ? choice : JSON.stringify(choice)));
    const select = control("select", "bench-input", { selectedIndex: chosen + 1 }, new Option(placeholder || "not set"), ...options);
    select.onchange = () => changed(choices[select.selectedIndex - 1]);
    return [select];
  }
  if (type === "string" && (isUnset || typeof value === "string")) {
    // A text area even for a short text, since an input drops line breaks.
    const isLong = (schema.maxLength ?? 0) > LONGEST_ONE_LINE;
    const area = control("textarea", `bench-input ${isLong ? "bench-long" : ""}`, { value: value ?? "", placeholder, rows: isLong ? 3 : 1 });
    area.oninput = () => changed(area.value || undefined);
    return [area];
  }
  if ((type === "number" || type === "integer") && (isUnset || typeof value === "number")) {
    const input = textInput("", (text) => changed(text === "" ? undefined : Number(text)), placeholder);
    return [Object.assign(input, { type: "number", step: type === "integer" ? "1" : "any", value: String(value ?? "") })];
  }
  const [area, fault] = jsonEditor(formatJSON(value), changed);
  return [Object.assign(area, { placeholder, rows: 2 }), fault];
}

function group(slot: Slot, body: HTMLElement): HTMLElement {
  const head = element("div", "bench-field-head", element("span", "bench-label", slot.name), ...remarks(slot));
  const help = slot.schema.description ? [element("p", "bench-help", slot.schema.description)] : [];
  return control("div", "bench-field", { role: "group", ariaLabel: slot.name }, head, ...help, body);
}

function smallButton(text: string, subject: string, onclick: () => void): HTMLElement {
  return Object.assign(button(text, onclick, "bench-small"), { ariaLabel: `${text} ${subject}` });
}

function focusWithin(parent: Element | null): void {
  parent?.querySelector<HTMLElement>("input, textarea, select, button")?.focus();
}

/** An object shows its fields only once it is added, which also ends a recursive schema. */
function objectField(slot: Slot): HTMLElement {
  const body = element("div", "bench-nested");
  const set = (value: unknown): void => {
    slot.changed(value);
    draw(value);
    focusWithin(body);
  };
  const draw = (value: unknown): void => {
    if (value === undefined) return body.replaceChildren(smallButton("Add", slot.name, () => set({})));
    const remove = slot.required ? [] : [smallButton("Remove", slot.name, () => set(undefined))];
    body.replaceChildren(...memberFields({ ...slot, value }), ...remove);
  };
  draw(slot.value);
  return group(slot, body);
}

function arrayField(slot: Slot): HTMLElement {
  const schema = flatten(slot.schema.items, slot.root);
  const body = element("div", "bench-nested");
  let items = (slot.value ?? []) as unknown[];
  const set = (next: unknown[]): void => {
    items = next;
    slot.changed(items.length > 0 || slot.required ? items : undefined);
  };
  const resize = (next: unknown[], focused: number): void => {
    set(next);
    draw();
    focusWithin(body.children[focused]);
  };
  const row = (value: unknown, index: number): HTMLElement => {
    const name = `${slot.name}[${index}]`;
    const changed = (next: unknown): void => set(items.with(index, next === undefined ? blank(schema) : next));
    const remove = smallButton("Remove", name, () => resize(items.toSpliced(index, 1), index));
    return element("div", "bench-item", field({ root: slot.root, schema, name, required: true, value, changed }), remove);
  };
  const add = element("div", "", smallButton("Add", `to ${slot.name}`, () => resize([...items, blank(schema)], items.length)));
  const draw = (): void => body.replaceChildren(...items.map(row), add);
  draw();
  return group(slot, body);
}
