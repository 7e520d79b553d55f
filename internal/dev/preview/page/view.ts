// The stage's own parts. They are plain DOM, so that they work when React does not.
import { element } from "../../page/view.ts";

export { element };

export type Tone = "error" | "warning" | "note";

const MAX_LOG_ENTRIES = 100;

export function button(className: string, label: string, content: Node | string, onclick: () => void): HTMLButtonElement {
  return Object.assign(element("button", className, content), { type: "button", ariaLabel: label, title: label, onclick });
}

/** Finds a part of index.html. */
export function part(name: string): HTMLElement {
  return document.getElementById(`stage-${name}`)!;
}

export function notice(tone: Tone, title: string, ...body: (Node | string)[]): HTMLElement {
  const made = element("div", "stage-notice", element("span", "stage-notice-title", title), ...body);
  made.dataset.tone = tone;
  return made;
}

part("clear").onclick = (): void => {
  part("log").replaceChildren();
  part("main").focus();
};

/** Adds a notice to the log under the workspace. */
export function log(entry: HTMLElement): void {
  const list = part("log");
  const last = list.lastElementChild;
  if (last instanceof HTMLElement && last.textContent === entry.textContent) {
    last.dataset.times = String(Number(last.dataset.times ?? 1) + 1);
    return;
  }
  list.append(entry);
  if (list.childElementCount > MAX_LOG_ENTRIES) list.firstElementChild?.remove();
  list.scrollTop = entry.offsetTop;
}
