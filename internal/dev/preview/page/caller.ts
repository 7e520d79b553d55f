// Keeps the stage's caller, whatever a widget does to the address, and names it in each call of a route.
import type { Scene } from "./scene.ts";

/** caller.go reads the header and the cookie. */
const HEADER = "X-Neuralis-Stage";
const COOKIE = `neuralis-stage-${location.port}-${crypto.randomUUID()}`;
/** A tab that crashes cannot remove its cookie, so that is short-lived, and renewed. */
const COOKIE_SECONDS = 150;
const CALLS = /^\/(api\/packages\/|tools\/|mcp$)/;
const LAST_USED = "neuralis-stage-query";
const NO_FEATURES = "?feature=";

/** Returns the query with which the author opened the stage. It passes on to each address and tab that a widget opens. */
export function chosenQuery(): string {
  const addressKey = (): string => `${LAST_USED}:${location.href}`;
  const query = frameElement ? new URL((frameElement as HTMLIFrameElement).src).search : queryOfTab(sessionStorage.getItem(addressKey()));
  const keepForAddress = (): void => sessionStorage.setItem(addressKey(), query);
  // A new tab may not get this one's sessionStorage, and it takes a click or a key to open one.
  const passOn = (): void => [sessionStorage, localStorage].forEach((storage) => storage.setItem(LAST_USED, query));
  keepForAddress();
  passOn();
  addEventListener("pagehide", keepForAddress);
  for (const name of ["pageshow", "pointerdown", "click", "keydown"]) addEventListener(name, passOn, { capture: true });
  return query;
}

/** `kept` is the query that the tab last had at this address. */
function queryOfTab(kept: string | null): string {
  const inherited = sessionStorage.getItem(LAST_USED) ?? localStorage.getItem(LAST_USED) ?? NO_FEATURES;
  const [{ type }] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (type !== "navigate") return kept ?? inherited;
  const isFromWorkbench = document.referrer === `${location.origin}/` && new URLSearchParams(location.search).has("feature");
  return document.body.hasAttribute("data-opened-by-page") && !isFromWorkbench ? inherited : location.search;
}

/** Spells a scene's caller out, so that no default can fill a gap. */
export function callerOf({ scenario, userId, projectId, agentId, features }: Scene): string {
  const query = new URLSearchParams({ scenario, user: userId, project: projectId, agent: agentId });
  for (const feature of features.length > 0 ? features : [""]) query.append("feature", feature);
  return String(query);
}

export function nameCallerInRequests(caller: string): void {
  const isCall = (address: string | URL): boolean => {
    const url = new URL(address, document.baseURI);
    return url.origin === location.origin && CALLS.test(url.pathname);
  };
  const plainFetch = fetch;
  window.fetch = async (input, init): Promise<Response> => {
    if (!isCall(input instanceof Request ? input.url : input)) return plainFetch(input, init);
    // The mode no-cors would drop the header.
    const request = new Request(new Request(input, init), { mode: "same-origin" });
    request.headers.set(HEADER, caller);
    return plainFetch(request);
  };
  window.XMLHttpRequest = class extends XMLHttpRequest {
    override open(method: string, address: string | URL, isAsync = true, user?: string | null, password?: string | null): void {
      super.open(method, address, isAsync, user, password);
      if (isCall(address)) this.setRequestHeader(HEADER, caller);
    }
  };

  const setCookie = (seconds = COOKIE_SECONDS): void => void (document.cookie = `${COOKIE}=${caller}; path=/api/packages; samesite=strict; max-age=${seconds}`);
  setCookie();
  setInterval(setCookie, (COOKIE_SECONDS / 5) * 1000);
  addEventListener("pageshow", () => setCookie());
  addEventListener("pagehide", () => setCookie(0));
}
