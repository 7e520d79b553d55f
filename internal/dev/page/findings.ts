// The findings of the last build: errors above every screen, and all of them on their own.
import { empty, heading, muted } from "./controls.ts";
import { currentLines, placeLink } from "./source.ts";
import type { Finding } from "./state.ts";
import { element, notice, part, redraw, showStatus } from "./view.ts";

const MAX_ERRORS_ABOVE = 3;
/** Each excerpt fetches its file. */
const MAX_EXCERPTS = 20;

const isInFile = ({ place }: Finding): boolean => place !== "" && !place.startsWith(".:");

function findingView(finding: Finding, ...excerpt: HTMLElement[]): HTMLElement {
  const { severity, message, place, rule, hint } = finding;
  const facts = element("div", "bench-row", ...(isInFile(finding) ? [placeLink(place)] : []), element("span", "preview-detail", rule));
  return notice(severity, message, facts, hint, ...excerpt);
}

export function count(things: unknown[], noun: string): string {
  return `${things.length} ${noun}${things.length === 1 ? "" : "s"}`;
}

export function showErrors(findings: Finding[]): void {
  const errors = findings.filter(({ severity }) => severity === "error");
  redraw("findings", ...errors.slice(0, MAX_ERRORS_ABOVE).map((error) => findingView(error)));
  if (errors.length > MAX_ERRORS_ABOVE) part("findings").append(muted(`Findings has all ${errors.length} errors.`));
  if (errors.length > 0) {
    showStatus("error", count(errors, "error"));
  } else {
    showStatus("good", "Up to date");
  }
}

/** Returns the screen's introduction, and a function that fetches its body. */
export function findingsScreen(current: () => Finding[]): [HTMLElement, () => Promise<HTMLElement[]>] {
  const intro = element("header", "bench-intro", heading("Findings"), muted("The errors and warnings of the last build. A part that fails keeps its last good build."));
  const view = async (finding: Finding, index: number): Promise<HTMLElement> =>
    findingView(finding, ...(isInFile(finding) && index < MAX_EXCERPTS ? await currentLines(finding.place) : []));
  const body = async (): Promise<HTMLElement[]> => {
    const errorsFirst = current().toSorted((a, b) => Number(b.severity === "error") - Number(a.severity === "error"));
    const views = await Promise.all(errorsFirst.map(view));
    return [views.length > 0 ? element("div", "preview-stack", ...views) : empty("No errors and no warnings.")];
  };
  return [intro, body];
}
