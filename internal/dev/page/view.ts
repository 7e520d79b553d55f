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

/** Replaces a part's content. The focus goes to the same position in the new content, so that a build does not take it away. */
export function redraw(name: string, ...children: HTMLElement[]): void {
  const focusable = (): HTMLElement[] => [...part(name).querySelectorAll<HTMLElement>("a, button, input, select, textarea, summary, [tabindex]")];
  const position = focusable().indexOf(document.activeElement as HTMLElement);
  part(name).replaceChildren(...children);
  focusable()[position]?.focus({ preventScroll: true });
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
