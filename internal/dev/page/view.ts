// The page's own parts.
import type { Finding } from "./state.ts";

export type Tone = Finding["severity"] | "good";

export function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string, ...children: (Node | string)[]): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** Finds a part of index.html. */
export function part(name: string): HTMLElement {
  return document.getElementById(`preview-${name}`)!;
}

/** Names the elements that hold something of the author's arrangement, by their nearest `data-key` and their order within it. */
function arranged(parent: HTMLElement): Map<string, HTMLElement> {
  const counts = new Map<string, number>();
  const elements = [...parent.querySelectorAll<HTMLElement>("a, button, input, select, textarea, details, summary, [tabindex]")];
  return new Map(
    elements.map((each) => {
      const kind = `${each.closest<HTMLElement>("[data-key]")?.dataset.key} ${each.tagName}`;
      counts.set(kind, (counts.get(kind) ?? 0) + 1);
      return [`${kind} ${counts.get(kind)}`, each];
    }),
  );
}

/** Replaces an element's content, and carries over the focus, the caret, the open panels and the scroll within. */
export function replaceContent(parent: HTMLElement, ...children: HTMLElement[]): void {
  const focused = document.activeElement;
  const before = [...arranged(parent)].map(([name, old]) => ({ name, old, scrollTop: old.scrollTop }));
  parent.replaceChildren(...children);
  const after = arranged(parent);
  for (const { name, old, scrollTop } of before) {
    const made = after.get(name);
    if (!made) continue;
    if (old instanceof HTMLDetailsElement) made.toggleAttribute("open", old.open);
    if (old === focused) {
      made.focus({ preventScroll: true });
      const { selectionStart, selectionEnd } = old as HTMLInputElement;
      if (typeof selectionStart === "number") (made as HTMLInputElement).setSelectionRange(selectionStart, selectionEnd);
    }
    if (scrollTop) made.scrollTop = scrollTop;
  }
}

export function redraw(name: string, ...children: HTMLElement[]): void {
  replaceContent(part(name), ...children);
}

/** Gives an element the name by which replaceContent finds its successor. */
export function keyed<Made extends HTMLElement>(key: string, made: Made): Made {
  made.dataset.key = key;
  return made;
}

/** Tells a screen reader. */
export function announce(text: string): void {
  part("announcement").textContent = text;
}

export function showStatus(tone: Tone, text: string): void {
  part("status").dataset.tone = tone;
  part("status").textContent = text;
}

export function notice(tone: Tone, title: string, ...body: (Node | string)[]): HTMLElement {
  const made = element("div", "preview-notice", element("div", "preview-notice-title", title), ...body);
  made.dataset.tone = tone;
  return made;
}

export function failure(title: string, cause: unknown): HTMLElement {
  return notice("error", title, cause instanceof Error ? cause.message : String(cause));
}
