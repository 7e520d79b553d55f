// The side bar: the screens, and the history of calls.
import { lacks } from "./caller.ts";
import { button, control, milliseconds, toned, type Child } from "./controls.ts";
import type { Endpoint } from "./endpoint.ts";
import { clearHistory, type Entry } from "./memory.ts";
import { callerOf, verdictOf } from "./outcome.ts";
import { running } from "./send.ts";
import { element, keyed, part, redraw } from "./view.ts";

export interface Page {
  id: string;
  title: string;
  count?: number;
}

export function hashOf(id: string): string {
  return `#${encodeURI(id)}`;
}

/** Leaving an edited field redraws, between the press and the release of the mouse. A new link would lose that click. */
function redrawIfChanged(name: string, ...children: HTMLElement[]): void {
  const old = part(name).children;
  if (old.length !== children.length || children.some((child, index) => !child.isEqualNode(old[index]))) redraw(name, ...children);
}

function section(title: string, items: HTMLElement[], ...actions: Child[]): HTMLElement[] {
  if (items.length === 0) return [];
  return [control("section", "bench-group", { ariaLabel: title }, element("div", "bench-group-head", element("h2", "bench-caption", title), ...actions), ...items)];
}

export function showScreens(endpoints: Endpoint[], pages: Page[], currentId: string): void {
  const wanted = (part("filter") as HTMLInputElement).value.trim().toLowerCase();
  const link = (id: string, ...children: Child[]): HTMLElement =>
    keyed(id, control("a", "bench-nav-item", { href: hashOf(id), ariaCurrent: id === currentId ? "page" : null }, ...children));
  const endpointLink = ({ id, name, method, features }: Endpoint): HTMLElement =>
    link(
      id,
      ...(method ? [element("span", "bench-method", method), " "] : []),
      control("span", "bench-nav-name bench-name", { title: name }, name),
      ...(running.has(id) ? [" ", element("span", "bench-type", "running")] : []),
      ...(lacks(features).length > 0 ? [" ", element("span", "bench-refused", "refused")] : []),
    );
  const pageLink = ({ id, title, count }: Page): HTMLElement =>
    link(id, element("span", "bench-nav-name", title), ...(count ? [" ", element("span", "bench-count", String(count))] : []));
  const found = endpoints.filter(({ name, method = "" }) => `${method} ${name}`.toLowerCase().includes(wanted));
  const foundPages = pages.filter(({ title }) => title.toLowerCase().includes(wanted));
  part("filter").hidden = endpoints.length === 0;
  redrawIfChanged(
    "screens",
    ...(found.length + foundPages.length === 0 ? [element("p", "bench-help", "Nothing matches.")] : []),
    ...section("Tools", found.filter(({ method }) => !method).map(endpointLink)),
    ...section("Routes", found.filter(({ method }) => method).map(endpointLink)),
    ...section("Package", foundPages.map(pageLink)),
  );
}

export function showHistory(entries: Entry[], shown: Entry | Error | undefined, open: (entry: Entry) => void): void {
  const items = entries.map((entry, index) => {
    const { call, outcome } = entry;
    const name = element("span", "bench-nav-name bench-name", call.tool ?? call.route ?? "");
    const verdict = toned(element("span", "bench-level", verdictOf(entry)), outcome.failed ? "error" : "good");
    const facts = element("span", "bench-history-facts", `${milliseconds(outcome.milliseconds)} · ${callerOf(entry)}`);
    const properties = { type: "button", ariaCurrent: entry === shown ? "true" : null, value: String(index) } as const;
    return control("button", "bench-nav-item bench-history", properties, name, " ", verdict, " ", facts);
  });
  const clear = (): void => {
    clearHistory();
    showHistory([], undefined, open);
    part("filter").focus();
  };
  part("history").onclick = ({ target }) => {
    const item = (target as Element).closest<HTMLButtonElement>(".bench-history");
    if (item) open(entries[Number(item.value)]);
  };
  redrawIfChanged("history", ...section("History", items, button("Clear", clear, "bench-quiet bench-small")));
}
