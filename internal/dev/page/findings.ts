// The findings of the last build: errors above every screen, and all of them on their own.
import { empty, heading, muted } from "./controls.ts";
import { placeLink } from "./source.ts";
import type { Finding } from "./state.ts";
import { element, notice, part, redraw, showStatus } from "./view.ts";

const MAX_ERRORS_ABOVE = 3;

function findingView({ severity, message, place, rule, hint }: Finding): HTMLElement {
  const isWholePackage = place === "" || place.startsWith(".:");
  return notice(severity, message, element("div", "bench-row", ...(isWholePackage ? [] : [placeLink(place)]), element("span", "preview-detail", rule)), hint);
}

export function count(things: unknown[], noun: string): string {
  return `${things.length} ${noun}${things.length === 1 ? "" : "s"}`;
}

export function showErrors(findings: Finding[]): void {
  const errors = findings.filter(({ severity }) => severity === "error");
  redraw("findings", ...errors.slice(0, MAX_ERRORS_ABOVE).map(findingView));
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
  return [intro, findings.length > 0 ? element("div", "preview-stack", ...errorsFirst.map(findingView)) : empty("No errors and no warnings.")];
}
