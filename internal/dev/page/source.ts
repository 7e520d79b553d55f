// Links from a place, such as src/a.ts:3:7, to that line of the file.
import { readSource } from "./api.ts";
import { control, openDialog, type Child } from "./controls.ts";
import { element, failure } from "./view.ts";

const LINES_AROUND = 500;
const LINES_AROUND_EXCERPT = 2;
const PLACE = /^(.*?)(?::(\d+)(?::(\d+))?)?$/s;
const FRAME = /(?<=^ {4}at .*? \()(.+:\d+:\d+)(?=\)$)/m;

export function placeLink(place: string): HTMLElement {
  return control("button", "bench-link", { type: "button", onclick: () => void showSource(place) }, place);
}

/** Links the frames of any stack in a text. */
export function withFrameLinks(text: string): Child[] {
  return text.split(FRAME).map((piece, index) => (index % 2 ? placeLink(piece) : piece));
}

/** Returns the place of the innermost frame that is not a dependency's. */
export function authorsFrame(stack: string): string | undefined {
  return stack.split(FRAME).find((piece, index) => index % 2 && !piece.includes("node_modules/"));
}

/** Adds a few lines around a place that has a line. If the file cannot be shown, the place's link says why. */
export function appendExcerpt(parent: HTMLElement, place: string): void {
  if (PLACE.exec(place)![2]) excerpt(place, LINES_AROUND_EXCERPT).then(({ listing }) => parent.append(listing), () => {});
}

/** Returns the lines around a place, and the address that opens it in an editor. */
async function excerpt(place: string, around: number): Promise<{ listing: HTMLElement; editorURL: string }> {
  const [, file, line = "0", column = "1"] = PLACE.exec(place)!;
  const { path, text } = await readSource(file);
  const first = Math.max(Number(line) - 1 - around, 0);
  const rows = text.split(/\r\n?|\n/).slice(first, Number(line) + around).map((content, index) => {
    const row = element("div", "bench-line", element("span", "bench-line-number", String(first + index + 1)), element("span", "", content));
    if (first + index + 1 === Number(line)) row.ariaCurrent = "true";
    return row;
  });
  const address = path.replace(/^\//, "").split("/").map(encodeURIComponent).join("/");
  return { listing: control("div", "bench-source", { tabIndex: 0 }, ...rows), editorURL: `vscode://file/${address}:${Number(line) || 1}:${column}` };
}

async function showSource(place: string): Promise<void> {
  try {
    const { listing, editorURL } = await excerpt(place, LINES_AROUND);
    openDialog(place, listing, element("footer", "bench-card-foot", control("a", "bench-link", { href: editorURL }, "Open in VS Code")));
    listing.focus();
    listing.querySelector("[aria-current]")?.scrollIntoView({ block: "center" });
  } catch (cause) {
    openDialog(place, element("div", "bench-card-body", failure("The file is not shown", cause)));
  }
}
