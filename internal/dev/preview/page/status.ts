// What the stage says of itself: its caller, its builds, and what it is waiting for.
import { followBuilds } from "../../page/builds.ts";
import type { Scene } from "./scene.ts";
import { element, notice, part } from "./view.ts";

const SLOW_MS = 1000;
const MAX_SHOWN_ERRORS = 3;

/** Reloads a stage that has no page around it, and shows why there is no new build. */
export function followServer(): void {
  const { pathname } = location;
  let shown: string | undefined;
  followBuilds(
    ({ revision, findings }) => {
      if ((shown ??= revision) !== revision) {
        // A widget may have moved to a path that the server does not have.
        if (location.pathname !== pathname) history.replaceState(history.state, "", pathname + location.search + location.hash);
        return location.reload();
      }
      const errors = (findings ?? []).filter(({ severity }) => severity === "error");
      const lines = errors.slice(0, MAX_SHOWN_ERRORS).map(({ place, message }) => element("div", "stage-code", `${place} ${message}`.trim()));
      const title = `The package has ${errors.length === 1 ? "an error" : `${errors.length} errors`}`;
      part("status").replaceChildren(...(errors.length > 0 ? [notice("error", title, "What does not build is shown as it last did.", ...lines)] : []));
    },
    () => {
      const title = "The server has stopped";
      // The browser tries again twice a second, and a screen reader would repeat each new notice.
      if (!part("status").textContent.startsWith(title)) part("status").replaceChildren(notice("warning", title, "Start `neuralis dev` again, and this page reconnects."));
    },
  );
}

export function showCaller({ name, scenario, userId, features }: Scene): void {
  const held = features.includes("*") ? "all features" : features.join(", ") || "no features";
  part("caller").append(element("h1", "stage-title", name), `as ${userId}${scenario && ` in ${scenario}`}, with ${held}`);
}

/** Says what the stage is waiting for, if that takes long. */
export async function fetching<Value>(what: string, work: Promise<Value>): Promise<Value> {
  const shown = notice("note", `Fetching ${what}…`, "It comes from npm once, and is then kept.");
  const timer = setTimeout(() => part("notices").append(shown), SLOW_MS);
  try {
    return await work;
  } finally {
    clearTimeout(timer);
    shown.remove();
  }
}
