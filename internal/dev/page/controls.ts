// The workbench's small parts. Text always goes in as text nodes, never as HTML.
import { syntaxError } from "./draft.ts";
import { element, type Tone } from "./view.ts";

export type Child = Node | string;

/** Makes an element with properties. */
export function control<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return Object.assign(element(tag, className, ...children), properties);
}

export function button(text: string, onclick: () => void, look = ""): HTMLButtonElement {
  return control("button", `bench-button ${look}`, { type: "button", onclick }, text);
}

export function toned<Made extends HTMLElement>(made: Made, tone: Tone | undefined): Made {
  if (tone) made.dataset.tone = tone;
  return made;
}

export function badge(text: string, tone?: Tone): HTMLElement {
  return toned(element("span", "bench-badge", text), tone);
}

export function muted(...children: Child[]): HTMLElement {
  return element("p", "bench-muted", ...children);
}

export function empty(text: string): HTMLElement {
  return element("p", "bench-empty", text);
}

export function heading(...children: Child[]): HTMLElement {
  return control("h2", "bench-title", { tabIndex: -1 }, ...children);
}

let lastId = 0;

export function newId(): string {
  return `bench-${++lastId}`;
}

export function labelled(label: string, input: HTMLElement, ...remarks: Child[]): HTMLElement {
  input.id = newId();
  return element("div", "bench-field", element("div", "bench-field-head", control("label", "bench-label", { htmlFor: input.id }, label), ...remarks), input);
}

export function textInput(value: string, changed: (text: string) => void, placeholder = ""): HTMLInputElement {
  const input = control("input", "bench-input", { value, placeholder, spellcheck: false, autocomplete: "off" });
  input.oninput = () => changed(input.value);
  return input;
}

/** Makes a text area act as a one-line field. Shift-Enter still breaks the line. */
export function submitOnEnter(area: HTMLTextAreaElement): HTMLTextAreaElement {
  area.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.ctrlKey || event.metaKey || event.isComposing) return;
    event.preventDefault();
    if (!event.repeat) area.form?.requestSubmit();
  };
  return area;
}

/** Returns a text area, and an element that says why its text is not JSON. */
export function jsonEditor(value: string): [HTMLTextAreaElement, HTMLElement] {
  const fault = control("div", "bench-fault", { id: newId() });
  const area = control("textarea", "bench-input bench-json", { value, spellcheck: false });
  area.setAttribute("aria-describedby", fault.id);
  area.oninput = () => {
    fault.textContent = syntaxError(area.value);
    area.ariaInvalid = fault.textContent ? "true" : null;
  };
  return [area, fault];
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function formatJSON(value: unknown): string {
  return JSON.stringify(value, null, 2) ?? "";
}

export function codeBlock(...children: Child[]): HTMLElement {
  return control("pre", "bench-code", { tabIndex: 0 }, ...children);
}

const MAX_SHOWN = 200_000;

/** Returns the start of a text and a button for the rest, since a browser takes seconds to lay out megabytes. */
export function longText(text: string): Child[] {
  if (text.length <= MAX_SHOWN) return [text];
  const more = button(`Show all ${text.length} characters`, () => more.replaceWith(text.slice(MAX_SHOWN)), "bench-small");
  return [text.slice(0, MAX_SHOWN), more];
}

const MAX_COLOURED = 100_000;
const JSON_TOKEN = /("(?:[^"\\]|\\.)*":?|-?\d[\d.e+-]*|true|false|null)/;

export function jsonBlock(value: unknown): HTMLElement {
  const text = formatJSON(value);
  if (text.length > MAX_COLOURED) return codeBlock(...longText(text));
  const kindOf = (token: string): string => (token.endsWith(":") ? "key" : token.startsWith('"') ? "string" : "literal");
  return codeBlock(...text.split(JSON_TOKEN).map((piece, index) => (index % 2 ? element("span", `bench-${kindOf(piece)}`, piece) : piece)));
}

export function milliseconds(time: number): string {
  return time >= 1000 ? `${(time / 1000).toFixed(2)} s` : `${time.toFixed(time < 10 ? 2 : 0)} ms`;
}

export function size(bytes: number): string {
  return bytes < 1024 ? `${bytes} B` : `${(bytes / 1024).toFixed(1)} KiB`;
}

export interface Tab {
  title: string;
  count?: number;
  content: () => Child[];
}

export function tabs(list: Tab[], first: number, chosen: (index: number) => void): [HTMLElement, HTMLElement] {
  const panel = control("div", "bench-tabpanel", { role: "tabpanel" });
  const select = (index: number): void => {
    buttons.forEach((each, at) => Object.assign(each, { ariaSelected: String(at === index), tabIndex: at === index ? 0 : -1 }));
    panel.ariaLabel = list[index].title;
    panel.replaceChildren(...list[index].content());
    chosen(index);
  };
  const buttons = list.map(({ title, count }, index) => {
    const tab = control("button", "bench-tab", { type: "button", role: "tab", onclick: () => select(index) }, title);
    if (count) tab.append(" ", element("span", "bench-count", String(count)));
    tab.onkeydown = (event) => {
      const next = { ArrowRight: index + 1, ArrowLeft: index + list.length - 1, Home: 0, End: list.length - 1 }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      select(next % list.length);
      buttons[next % list.length].focus();
    };
    return tab;
  });
  select(first);
  return [control("div", "bench-tabs", { role: "tablist" }, ...buttons), panel];
}

/** Shows a modal dialog. Escape closes it, and the browser gives the focus back. */
export function openDialog(title: string, ...body: Child[]): HTMLDialogElement {
  const dialog = control("dialog", "bench-dialog", { ariaLabel: title, onclose: () => dialog.remove() });
  dialog.append(element("header", "bench-card-head", element("h2", "bench-card-title", title), button("Close", () => dialog.close(), "bench-quiet")), ...body);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
