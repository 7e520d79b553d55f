// Follows the server's builds, and its other streams.
import type { State } from "./state.ts";

/** Calls `built` with the current build and with each later one. */
export function followBuilds(built: (state: State) => void, disconnected?: () => void): void {
  follow("/_preview/events", built, disconnected);
}

/** Calls `received` with each event of a stream that starts with its current state. */
export function follow<Value>(address: string, received: (value: Value) => void, disconnected?: () => void): void {
  let events: EventSource | undefined;
  let hasOpened = false;
  const listen = (): void => {
    events?.close();
    // A browser opens only six connections to one server, so a hidden tab gives its own back.
    if (document.hidden && hasOpened) return;
    events = new EventSource(address);
    events.onerror = disconnected ?? null;
    events.onopen = () => (hasOpened = true);
    events.onmessage = ({ data }: MessageEvent<string>) => received(JSON.parse(data));
  };
  document.addEventListener("visibilitychange", listen);
  listen();
}
