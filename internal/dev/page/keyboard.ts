// The page's shortcuts, its menu, and where the focus goes.
import { part } from "./view.ts";

export function setMenu(open: boolean): void {
  part("menu").ariaExpanded = String(open);
}

const isMenuOpen = (): boolean => part("menu").ariaExpanded === "true";

function focusTitle(): void {
  (part("screen").querySelector<HTMLElement>(".bench-title") ?? part("widgets")).focus({ preventScroll: true });
}

export function focusScreen(): void {
  focusTitle();
  scrollTo(0, 0);
}

export function listenToKeys(): void {
  part("menu").onclick = () => setMenu(!isMenuOpen());
  part("skip").onclick = focusScreen;
  part("side").onkeydown = onSideKey;
  addEventListener("keydown", onShortcut);
}

/** The arrows move between the filter and the lists, and Enter in the filter opens the first match. */
function onSideKey(event: KeyboardEvent): void {
  const stops = [...part("side").querySelectorAll<HTMLElement>("input, .bench-nav-item")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing) return;
  if (step) {
    event.preventDefault();
    stops[stops.indexOf(event.target as HTMLElement) + step]?.focus();
  } else if (event.key === "Enter" && event.target === part("filter") && !event.ctrlKey && !event.metaKey) {
    part("screens").querySelector("a")?.click();
  }
}

function onShortcut(event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  const dialog = document.querySelector("dialog[open]");
  const filter = part("filter") as HTMLInputElement;
  const hasModifier = event.ctrlKey || event.metaKey;
  if (event.isComposing) return;
  if (event.key === "Enter" && hasModifier) {
    event.preventDefault();
    if (!event.repeat) (target.closest("form") ?? (dialog ?? part("screen")).querySelector("form"))?.requestSubmit();
  } else if (event.key === "/" && !hasModifier && !dialog && !target.matches("input:not([type=checkbox]), textarea, select")) {
    event.preventDefault();
    setMenu(true);
    filter.select();
    filter.focus();
  } else if (event.key === "Escape" && !dialog && (isMenuOpen() || target === filter)) {
    filter.value = "";
    filter.dispatchEvent(new Event("input"));
    setMenu(false);
    if (part("menu").checkVisibility()) part("menu").focus();
    else focusTitle();
  }
}
