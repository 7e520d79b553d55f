// Runs first in each framed page, and tells the stage what the browser would put only in its console.

function report(text: string): void {
  parent.postMessage({ neuralisPreviewProblem: text }, "*");
}

addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI }) => {
  report(`The host's content policy (${effectiveDirective}) blocks ${blockedURI || "this"}`);
});
addEventListener("unhandledrejection", ({ reason }) => report(`Unhandled rejection: ${reason}`));
addEventListener(
  "error",
  (event) => {
    if (event.target instanceof Element) {
      report(`${event.target.getAttribute("src") ?? event.target.getAttribute("href")} did not load`);
    } else {
      report(`${event.message} (${event.filename.split("/").pop()}:${event.lineno})`);
    }
  },
  { capture: true },
);
