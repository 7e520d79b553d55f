// Runs first in each framed page. It tells the stage what the browser would put only in its console, and how far the page is scrolled.

/** workspace.ts reads this as a FrameReport. */
function report(what: object): void {
  parent.postMessage({ neuralisPreview: what }, "*");
}

function reportThrown(title: string, thrown: unknown, place = ""): void {
  const isError = thrown instanceof Error;
  const stacks = [(isError && thrown.stack) || "", place];
  try {
    report({ title, thrown: isError ? String(thrown) : thrown, stacks });
  } catch {
    report({ title, thrown: String(thrown), stacks }); // it cannot be cloned
  }
}

function frameAt(file: string, line: number, column: number): string {
  return line > 0 ? `at ${file}:${line}:${column}` : "";
}

addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI, sourceFile, lineNumber, columnNumber }) => {
  report({ warning: `The host's content policy (${effectiveDirective}) blocks ${blockedURI || "this"}`, stacks: [frameAt(sourceFile, lineNumber, columnNumber)] });
});
addEventListener("unhandledrejection", ({ reason }) => reportThrown("Unhandled rejection", reason));
addEventListener(
  "error",
  ({ target, error, message, filename, lineno, colno }) => {
    if (target instanceof Element) report({ warning: `${target.getAttribute("src") ?? target.getAttribute("href") ?? "A script's import"} did not load` });
    else reportThrown("Uncaught error", error ?? message, frameAt(filename, lineno, colno));
  },
  { capture: true },
);

// What the sandbox forbids throws an error without a stack.
for (const [owner, name] of [[window, "localStorage"], [window, "sessionStorage"], [window, "caches"], [Document.prototype, "cookie"]] as const) {
  const { get, set } = Object.getOwnPropertyDescriptor(owner, name) ?? {};
  const withStack = (access: (...values: unknown[]) => unknown) =>
    function traced(this: unknown, ...values: unknown[]): unknown {
      try {
        return access.apply(this, values);
      } catch (error) {
        (Error as { captureStackTrace?(error: unknown, below: unknown): void }).captureStackTrace?.(error, traced);
        throw error;
      }
    };
  if (get) Object.defineProperty(owner, name, { get: withStack(get), set: set && withStack(set) });
}

// frames.go marks the page's own scripts in the same way, and says why.
document.createElement = new Proxy(document.createElement, {
  apply(create, owner, args): unknown {
    const made: unknown = Reflect.apply(create, owner, args);
    if (made instanceof HTMLScriptElement) made.crossOrigin = "";
    return made;
  },
});

// Under a bundle's <base>, "#two" names another document.
addEventListener("click", (event) => {
  const link = event.composedPath().find((node) => node instanceof Element && node.matches("a[href], area[href]")) as Element | undefined;
  const href = link?.getAttribute("href")?.trim();
  if (event.defaultPrevented || !href?.startsWith("#")) return;
  event.preventDefault();
  location.assign(new URL(href, location.href));
});

// The frame's name holds the position from before the last build.
const position: ScrollToOptions = JSON.parse(window.name.startsWith("{") ? window.name : "{}");
window.name = "";

// At load, the browser may not have laid the frame out yet, and its content may come later.
let triesLeft = 100;
function scrollBack(): void {
  if (triesLeft-- <= 0) return;
  scrollTo({ ...position, behavior: "instant" });
  if (scrollX + 1 <= (position.left ?? 0) || scrollY + 1 <= (position.top ?? 0)) setTimeout(scrollBack, 50);
}
addEventListener("load", scrollBack);
for (const name of ["wheel", "pointerdown", "keydown"]) addEventListener(name, () => (triesLeft = 0), { capture: true, once: true });
addEventListener("scroll", () => report({ position: { left: scrollX, top: scrollY } }));
