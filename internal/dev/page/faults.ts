// Fields that can say what is wrong with their value.
import { control, newId } from "./controls.ts";
import type { Fault } from "./draft.ts";
import { keyed } from "./view.ts";

/** Gives a field the place for the faults at a pointer, and adds its help. `subject` is the input or the group that they describe. */
export function withFaults(field: HTMLElement, subject: HTMLElement, pointer: string, help?: string): HTMLElement {
  const notes = [control("div", "bench-fault", { id: newId() }), ...(help ? [control("p", "bench-help", { id: newId() }, help)] : [])];
  subject.setAttribute("aria-describedby", notes.map(({ id }) => id).join(" "));
  field.append(...notes);
  return keyed(pointer, field);
}

function fieldsIn(form: Element): Map<string, HTMLElement> {
  return new Map([...form.querySelectorAll<HTMLElement>(".bench-field[data-key]")].map((field) => [field.dataset.key!, field]));
}

/** Shows each fault at its field, or else at the nearest one around it, and clears the others. */
export function markFaults(form: Element, faults: Fault[]): void {
  const fields = fieldsIn(form);
  const texts = new Map<string, string[]>();
  for (const { pointer, message } of faults) {
    let shownAt = pointer;
    while (shownAt && !fields.has(shownAt)) shownAt = shownAt.slice(0, Math.max(shownAt.lastIndexOf("/"), 0));
    const name = shownAt === pointer ? fields.get(shownAt)?.querySelector(".bench-label")?.textContent : pointer.slice(shownAt.length + 1);
    texts.set(shownAt, [...(texts.get(shownAt) ?? []), `${pointer ? name : "The input"} ${message}`]);
  }
  for (const [pointer, field] of fields) {
    field.querySelector(":scope > .bench-fault")!.textContent = texts.get(pointer)?.join("\n") ?? "";
    (field.querySelector(":scope > .bench-input") ?? field).ariaInvalid = texts.has(pointer) ? "true" : null;
  }
}

function focusWithin(field: Element | null | undefined): void {
  field?.querySelector<HTMLElement>("input, textarea, select, button")?.focus();
}

export function focusField(form: Element, pointer: string): void {
  focusWithin(fieldsIn(form).get(pointer));
}

export function focusFirstFault(form: Element): void {
  const field = form.querySelector("[aria-invalid]")?.closest(".bench-field");
  focusWithin(field);
  field?.scrollIntoView({ block: "nearest" });
}
