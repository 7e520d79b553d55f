// Shows what goes wrong in the package's code, at its source.
import { request } from "./scene.ts";
import { element, log, notice } from "./view.ts";

/** caller.go marks a response with this. */
const NO_PROJECT = "no-project";

/** trace.go has the other half. */
interface Trace {
  frames: string[];
  excerpt: { number: number; text: string; threw: boolean }[];
}

/** Describes an error. The server prints it too. */
export async function failure(title: string, cause: unknown): Promise<HTMLElement> {
  const { message, stack } = cause instanceof Error ? cause : { message: String(cause), stack: "" };
  const shown = notice("error", title, message);
  try {
    const response = await request("/_preview/errors", { method: "POST", body: JSON.stringify({ title, message, stack }) });
    const { frames, excerpt }: Trace = await response.json();
    const lines = excerpt.map(({ number, text, threw }) => element("div", threw ? "stage-threw" : "", `${String(number).padStart(4)}  ${text}`));
    if (lines.length > 0) shown.append(element("div", "stage-excerpt", ...lines));
    shown.append(...frames.map((frame) => element("div", "stage-code", frame)));
  } catch {
    shown.append(element("div", "stage-code", stack ?? "")); // the server has stopped
  }
  return shown;
}

/** Logs the errors that nothing catches, and the route calls that the host would refuse. */
export function watchForProblems(): void {
  addEventListener("error", ({ error, message }) => void failure("Uncaught error", error ?? message).then(log));
  addEventListener("unhandledrejection", ({ reason }) => void failure("Unhandled rejection", reason).then(log));
  // A fetch whose body is never read gets no timing entry, so the observer takes only the other kinds of request.
  const plainFetch = fetch;
  window.fetch = async (...args): Promise<Response> => {
    const response = await plainFetch(...args);
    if (response.headers.get("Server-Timing") === NO_PROJECT) warnOfNoProject(response.url);
    return response;
  };
  new PerformanceObserver((list) => {
    for (const { name, initiatorType, serverTiming } of list.getEntries() as PerformanceResourceTiming[]) {
      if (initiatorType !== "fetch" && serverTiming.some((timing) => timing.name === NO_PROJECT)) warnOfNoProject(name);
    }
  }).observe({ type: "resource" });
}

function warnOfNoProject(address: string): void {
  log(notice("warning", "The host would answer 400", `${new URL(address).pathname} names no project. Send port.getProjectId() as x-project-id.`));
}
