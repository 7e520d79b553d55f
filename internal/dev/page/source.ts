// Links from a place, such as src/a.ts:3:7, to that line: of the file as it is, or for a stack, as it ran.
import { readSource, type Excerpt, type LogLine, type Outcome } from "./api.ts";
import { control, muted, openDialog, type Child } from "./controls.ts";
import { element, failure } from "./view.ts";

const LINES_AROUND = 500;
const LINES_AROUND_EXCERPT = 2;
const PLACE = /^(.*?)(?::(\d+)(?::(\d+))?)?$/s;
const FRAME = /(?<=^ {4}at .*? \()(.+:\d+:\d+)(?=\)$)/m;

function parse(place: string): { file: string; line: number; column: number } {
  const [, file, line = "0", column = "1"] = PLACE.exec(place)!;
  return { file, line: Number(line), column: Number(column) };
}

function link(place: string, onclick: () => void): HTMLElement {
  return control("button", "bench-link", { type: "button", onclick }, place);
}

export function placeLink(place: string): HTMLElement {
  return link(place, () =>
    readCurrent(place).then(
      (source) => showSource(place, source),
      (cause) => openDialog(place, element("div", "bench-card-body", failure("The file is not shown", cause))),
    ),
  );
}

/** Returns a few lines around a place. If the file cannot be shown, the place's link says why. */
export function currentLines(place: string): Promise<HTMLElement[]> {
  return readCurrent(place).then((source) => [listing(place, source, LINES_AROUND_EXCERPT)], () => []);
}

function excerptAt(place: string, log: LogLine, { excerpts }: Outcome): Excerpt | undefined {
  const { file, line } = parse(place);
  return excerpts[`${log.package} ${file}:${line}`];
}

/** Returns a log's text, with links from the frames of any stack in it. */
export function withFrameLinks(log: LogLine, outcome: Outcome): Child[] {
  return log.text.split(FRAME).map((piece, index) => {
    const excerpt = index % 2 ? excerptAt(piece, log, outcome) : undefined;
    return excerpt ? link(piece, () => showSource(piece, excerpt, muted("These are the lines as they ran."))) : piece;
  });
}

/** Returns a few lines around the innermost frame that is not a dependency's. */
export function authorsLines(log: LogLine, outcome: Outcome): HTMLElement[] {
  const place = log.text.split(FRAME).find((piece, index) => index % 2 && !piece.includes("node_modules/") && excerptAt(piece, log, outcome));
  return place ? [listing(place, excerptAt(place, log, outcome)!, LINES_AROUND_EXCERPT)] : [];
}

async function readCurrent(place: string): Promise<Excerpt> {
  const { path, text } = await readSource(parse(place).file);
  return { path, first: 1, lines: text.split(/\r\n?|\n/) };
}

function listing(place: string, { first, lines }: Excerpt, around: number): HTMLElement {
  const { line } = parse(place);
  const rows = lines.flatMap((content, index) => {
    const number = first + index;
    if (Math.abs(number - line) > around) return [];
    return control("div", "bench-line", { ariaCurrent: number === line ? "true" : null }, element("span", "bench-line-number", String(number)), element("span", "", content));
  });
  return control("div", "bench-source", { tabIndex: 0 }, ...rows);
}

function showSource(place: string, source: Excerpt, ...remark: HTMLElement[]): void {
  const { line, column } = parse(place);
  const address = source.path.replace(/^\//, "").split("/").map(encodeURIComponent).join("/");
  const editorLink = control("a", "bench-link", { href: `vscode://file/${address}:${line || 1}:${column}` }, "Open in VS Code");
  const lines = listing(place, source, LINES_AROUND);
  openDialog(place, lines, element("footer", "bench-card-foot", ...remark, editorLink));
  lines.focus();
  lines.querySelector("[aria-current]")?.scrollIntoView({ block: "center" });
}
