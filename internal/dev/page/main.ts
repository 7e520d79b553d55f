// Hands each of the server's builds to the shell.
import { followBuilds } from "./builds.ts";
import { Shell } from "./shell.ts";
import { showStatus } from "./view.ts";

let shell: Shell | undefined;

followBuilds(
  (state) => {
    if (shell) shell.update(state);
    else shell = new Shell(state);
  },
  () => showStatus("warning", "Disconnected"),
);
