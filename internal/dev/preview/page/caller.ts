// Keeps the stage's caller, whatever a widget does to the address, and names it in each call of a route.
import type { Scene } from "./scene.ts";

/** caller.go reads the header and the cookie. */
const HEADER = "X-Neuralis-Stage";
const COOKIE = `neuralis-stage-${location.port}-${crypto.randomUUID()}`;
/** A tab that crashes cannot remove its cookie, so that is short-lived, and renewed. */
const COOKIE_SECONDS = 150;
const CALLS = /^\/(api\/packages\/|tools\/|mcp$)/;
const NEXT_LOAD = "neuralis-stage-next";

/** Returns the query with which the author opened the stage. It passes on to each address that the page itself goes to. */
export function chosenQuery(): string {
  const entry = (): string => `neuralis-stage-entry:${navigation.currentEntry?.key}`;
  const next: { url: string; query: string } | null = JSON.parse(sessionStorage.getItem(NEXT_LOAD) ?? "null");
  sessionStorage.removeItem(NEXT_LOAD);
  const query = next?.url === location.href ? next.query : (sessionStorage.getItem(entry()) ?? location.search);
  const keep = (): void => sessionStorage.setItem(entry(), query);
  keep();
  navigation.addEventListener("currententrychange", keep);
  navigation.addEventListener("navigate", ({ destination: { url, sameDocument }, navigationType }) => {
    if (!sameDocument && navigationType !== "traverse") sessionStorage.setItem(NEXT_LOAD, JSON.stringify({ url, query }));
  });
  return query;
}

/** Spells a scene's caller out, so that no default can fill a gap. */
export function callerOf({ scenario, userId, projectId, agentId, features }: Scene): string {
  const query = new URLSearchParams({ scenario, user: userId, project: projectId, agent: agentId });
  for (const feature of features.length > 0 ? features : [""]) query.append("feature", feature);
  return String(query);
}

export function nameCallerInRequests(caller: string): void {
  const isCall = (address: string | URL): boolean => {
    const url = URL.parse(address, document.baseURI);
    return url?.origin === location.origin && CALLS.test(url.pathname);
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
