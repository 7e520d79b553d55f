// The findings of the last build: errors above every screen, and all of them on their own.
import { empty, heading, muted } from "./controls.ts";
import { appendExcerpt, placeLink } from "./source.ts";
import type { Finding } from "./state.ts";
import { element, notice, part, redraw, showStatus } from "./view.ts";

const MAX_ERRORS_ABOVE = 3;
/** Each excerpt fetches its file. */
const MAX_EXCERPTS = 20;

function findingView({ severity, message, place, rule, hint }: Finding, withExcerpt: boolean): HTMLElement {
  const inFile = place !== "" && !place.startsWith(".:");
  const view = notice(severity, message, element("div", "bench-row", ...(inFile ? [placeLink(place)] : []), element("span", "preview-detail", rule)), hint);
  if (inFile && withExcerpt) appendExcerpt(view, place);
  return view;
}

export function count(things: unknown[], noun: string): string {
  return `${things.length} ${noun}${things.length === 1 ? "" : "s"}`;
}

export function showErrors(findings: Finding[]): void {
  const errors = findings.filter(({ severity }) => severity === "error");
  redraw("findings", ...errors.slice(0, MAX_ERRORS_ABOVE).map((error) => findingView(error, false)));
  if (errors.length > MAX_ERRORS_ABOVE) part("findings").append(muted(`Findings has all ${errors.length} errors.`));
  if (errors.length > 0) {
    showStatus("error", count(errors, "error"));
  } else {
    showStatus("good", "Up to date");
  }
}

export function findingsScreen(findings: Finding[]): HTMLElement[] {
  const intro = element("header", "bench-intro", heading("Findings"), muted("The errors and warnings of the last build. A part that fails keeps its last good build."));
  const errorsFirst = findings.toSorted((a, b) => Number(b.severity === "error") - Number(a.severity === "error"));
  const views = errorsFirst.map((finding, index) => findingView(finding, index < MAX_EXCERPTS));
  return [intro, views.length > 0 ? element("div", "preview-stack", ...views) : empty("No errors and no warnings.")];
}
