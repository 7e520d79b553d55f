// Follows the server's builds, and hands each to the shell.
import { Shell } from "./shell.ts";
import type { State } from "./state.ts";
import { showStatus } from "./view.ts";

let shell: Shell | undefined;
let events: EventSource | undefined;

function listen(): void {
  events?.close();
  // A browser opens only six connections to one server, so a hidden tab gives its own back.
  if (document.hidden && shell) return;
  events = new EventSource("/_preview/events");
  events.onmessage = (event: MessageEvent<string>) => update(JSON.parse(event.data));
  events.onerror = () => showStatus("warning", "Disconnected");
}

function update(state: State): void {
  if (!shell) {
    shell = new Shell(state);
  } else if ((shell.mountedRevision ?? state.revision) !== state.revision) {
    location.reload();
  } else {
    shell.update(state);
  }
}

document.addEventListener("visibilitychange", listen);
listen();
