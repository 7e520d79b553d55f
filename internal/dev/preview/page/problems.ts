// Shows what goes wrong in the package's code, at its source.
import { request, type Scene } from "./scene.ts";
import { element, log, notice, type Tone } from "./view.ts";

/** caller.go marks a response with this. */
const NO_PROJECT = "no-project";
const STACK_DEPTH = 200;

/** trace.go has the other half. */
interface Trace {
  frames?: string[];
  excerpt?: { number: number; text: string; threw: boolean }[];
}

let build = "";
/** Returns where the element that React is working on was written. */
let ownerStack = (): string | null | undefined => null;

export function setOwnerStack(capture: typeof ownerStack): void {
  ownerStack = capture;
}

/** Describes what was thrown. The other stacks are tried in turn if its own has no file of the author's. */
export function failure(title: string, cause: unknown, ...stacks: (string | null | undefined)[]): Promise<HTMLElement> {
  if (cause instanceof Error) return traced("error", title, cause.message || cause.name, [cause.stack, ...stacks]);
  return traced("error", title, describe(cause) + (stacks.some(Boolean) ? "" : " (throw an Error to see its line)"), stacks);
}

/** Returns a notice with the source of a stack. The server prints it too. */
export async function traced(tone: Tone, title: string, message: string, candidates: (string | null | undefined)[]): Promise<HTMLElement> {
  const shown = notice(tone, title, message);
  const stacks = candidates.filter(Boolean);
  try {
    const body = JSON.stringify({ build, title, message, stacks, isWarning: tone === "warning" });
    const { frames = [], excerpt = [] }: Trace = await (await request("/_preview/errors", { method: "POST", body })).json();
    const lines = excerpt.map(({ number, text, threw }) => element("div", threw ? "stage-threw" : "", `${String(number).padStart(4)}  ${text}`));
    if (lines.length > 0 && tone === "error") shown.append(element("div", "stage-excerpt", ...lines));
    shown.append(...frames.map((frame) => element("div", "stage-code", frame)));
  } catch {
    shown.append(element("div", "stage-code", stacks[0] ?? "")); // the server has stopped
  }
  return shown;
}

function describe(thrown: unknown): string {
  if (thrown instanceof Response) return `Response ${thrown.status} of ${thrown.url}`;
  if (typeof thrown !== "object") return String(thrown);
  try {
    return JSON.stringify(thrown);
  } catch {
    return `An object with the keys ${Object.keys(thrown!).join(", ")}`; // it has a cycle or a BigInt
  }
}

/** Logs the errors that nothing catches in a scene's code, and the route calls that the host would refuse. */
export function watchForProblems(scene: Scene): void {
  build = scene.build;
  // V8 keeps 10 frames, which a library can fill alone.
  Object.assign(Error, { stackTraceLimit: STACK_DEPTH });
  addEventListener("error", ({ error, message, filename, lineno, colno }) => {
    void failure("Uncaught error", error ?? message, `at ${filename}:${lineno}:${colno}`, ownerStack()).then(log);
  });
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
