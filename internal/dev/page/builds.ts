// Follows the server's builds.
import type { State } from "./state.ts";

/** Calls `built` with the current build and with each later one. */
export function followBuilds(built: (state: State) => void, disconnected?: () => void): void {
  let events: EventSource | undefined;
  let hasState = false;
  const listen = (): void => {
    events?.close();
    // A browser opens only six connections to one server, so a hidden tab gives its own back.
    if (document.hidden && hasState) return;
    events = new EventSource("/_preview/events");
    events.onerror = disconnected ?? null;
    events.onmessage = ({ data }: MessageEvent<string>) => {
      hasState = true;
      built(JSON.parse(data));
    };
  };
  document.addEventListener("visibilitychange", listen);
  listen();
}
