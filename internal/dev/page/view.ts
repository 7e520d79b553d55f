// The page's own parts. They are plain DOM, so that they work when React does not.
import type { Endpoint, Finding } from "./state.ts";

export type Tone = Finding["severity"] | "good";

export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** Finds a part of index.html. */
export function part(name: string): HTMLElement {
  return document.getElementById(`preview-${name}`)!;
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

function findingView({ severity, message, place, rule, hint }: Finding): HTMLElement {
  return notice(severity, message, element("div", "preview-detail", `${place}  ${rule}`), hint);
}

function count(things: unknown[], noun: string): string {
  return `${things.length} ${noun}${things.length === 1 ? "" : "s"}`;
}

/** Errors are spelled out. Warnings are folded, so that they do not push the widgets off the screen. */
export function showFindings(findings: Finding[]): void {
  const errors = findings.filter(({ severity }) => severity === "error");
  const warnings = findings.filter(({ severity }) => severity !== "error");
  part("findings").replaceChildren(...errors.map(findingView));
  if (warnings.length > 0) {
    const summary = element("summary", "preview-fold", count(warnings, "warning"));
    part("findings").append(element("details", "preview-muted", summary, element("div", "preview-stack", ...warnings.map(findingView))));
  }
  if (errors.length > 0) {
    showStatus("error", count(errors, "error"));
  } else {
    showStatus("good", "Up to date");
  }
}

export function addPanel(title: string, detail: string, body: HTMLElement): void {
  const heading = element("header", "preview-heading", element("h2", "preview-title", title), element("span", "preview-detail", detail));
  part("panels").append(element("section", "preview-panel", heading, body));
}

export function addEndpoints(title: string, endpoints: Endpoint[] | null): void {
  if (!endpoints) return;
  const rows = endpoints.map(({ request, description }) =>
    element("div", "preview-row", element("div", "preview-code", request), element("div", "preview-muted", description)),
  );
  addPanel(title, location.origin, element("div", "preview-list", ...rows));
}
