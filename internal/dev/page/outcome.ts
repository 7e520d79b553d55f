// What came of a call: its result, its logs and what it asked of the host.
import type { HostCall, LogLine, Outcome } from "./api.ts";
import { badge, button, codeBlock, control, empty, isObject, jsonBlock, longText, milliseconds, muted, tabs, toned, type Child } from "./controls.ts";
import type { Entry } from "./memory.ts";
import { offerTest } from "./save.ts";
import { authorsLines, placeLink, withFrameLinks } from "./source.ts";
import { element, type Tone } from "./view.ts";

const LEVEL_TONES: Record<string, Tone> = { error: "error", warn: "warning" };

let chosenTab = 0;

export function outcomeCard(entry: Entry): HTMLElement {
  const { call, outcome } = entry;
  const logs = outcome.logs ?? [];
  const hostCalls = outcome.hostCalls ?? [];
  const [tabList, panel] = tabs(
    [
      { title: "Result", content: () => [...(call.tool ? toolResult(outcome.result) : routeResult(outcome.result)), ...stack(outcome)] },
      { title: "JSON", content: () => [jsonBlock(outcome.result)] },
      { title: "Logs", count: logs.length + outcome.logsLeftOut, content: () => rows(logs.map((log) => logRow(log, outcome)), outcome.logsLeftOut, "The call logged nothing.") },
      {
        title: "Host calls",
        count: hostCalls.length + outcome.hostCallsLeftOut,
        content: () => rows(hostCalls.map(hostCallRow), outcome.hostCallsLeftOut, "The call asked nothing of the host."),
      },
    ],
    chosenTab,
    (index) => (chosenTab = index),
  );
  const facts = element("span", "bench-facts", `${milliseconds(outcome.milliseconds)} · ${callerOf(entry)}`);
  const head = element("header", "bench-card-head", badge(verdictOf(entry), outcome.failed ? "error" : "good"), facts);
  if (!entry.isCut) head.append(button("Save as a test", () => void offerTest(entry)));
  const body = entry.isCut ? [element("div", "bench-card-body", empty("This outcome was too large to keep through a reload."))] : [tabList, panel];
  return control("section", "bench-card", { ariaLabel: "Outcome" }, head, ...body);
}

export function verdictOf({ call, outcome }: Entry): string {
  if (call.tool) return outcome.failed ? "Error" : "OK";
  return String(outcome.result.status);
}

export function callerOf({ call }: Entry): string {
  return `as ${call.session.userId}${call.scenario && ` in ${call.scenario}`}`;
}

function rows(list: HTMLElement[], leftOut: number, ifNone: string): Child[] {
  if (list.length === 0) return [empty(ifNone)];
  return [element("div", "bench-rows", ...list), ...(leftOut > 0 ? [muted(`${leftOut} more are not shown.`)] : [])];
}

function titled(title: string, ...body: Child[]): HTMLElement {
  return element("div", "bench-block", element("h3", "bench-caption", title), ...body);
}

function toolResult(result: Record<string, unknown>): Child[] {
  if (!Array.isArray(result.content)) return [jsonBlock(result)];
  const parts = result.content.map(contentBlock);
  if (result.structuredContent !== undefined) parts.push(titled("Structured content", jsonBlock(result.structuredContent)));
  return parts.length > 0 ? parts : [empty("The result has no content.")];
}

function contentBlock(block: unknown): HTMLElement {
  if (!isObject(block)) return jsonBlock(block);
  if (block.type === "text" && typeof block.text === "string") return element("div", "bench-text", ...longText(block.text));
  const { uri, text, data, blob, mimeType } = isObject(block.resource) ? block.resource : block;
  const shown = media(mimeType, data ?? blob) ?? (typeof text === "string" ? codeBlock(...longText(text)) : jsonBlock(block));
  return titled([block.type, mimeType, uri].filter((word) => typeof word === "string").join(" · "), shown);
}

/** Only data is shown, never an address. In an img, an SVG runs no script and loads nothing. */
function media(mimeType: unknown, base64: unknown): HTMLElement | undefined {
  if (typeof mimeType !== "string" || typeof base64 !== "string" || !/^(image|audio)\/[\w.+-]+$/.test(mimeType)) return undefined;
  const src = `data:${mimeType};base64,${base64}`;
  return mimeType.startsWith("audio/") ? control("audio", "", { src, controls: true }) : image(src);
}

function image(src: string): HTMLElement {
  const made = control("img", "bench-image", { src, alt: "The image that the call returned" });
  made.onerror = () => made.replaceWith(muted("The data is not an image of that type."));
  return made;
}

function routeResult({ body, headers }: Record<string, unknown>): Child[] {
  const kind = isObject(headers) ? String(headers["content-type"] ?? "") : "";
  const parts = [typeof body === "string" && kind && !kind.startsWith("application/json") ? codeBlock(...longText(body)) : jsonBlock(body)];
  if (typeof body === "string" && kind.startsWith("image/svg+xml")) parts.unshift(image(`data:image/svg+xml,${encodeURIComponent(body)}`));
  return isObject(headers) ? [...parts, titled("Headers", jsonBlock(headers))] : parts;
}

function stack(outcome: Outcome): Child[] {
  const thrown = outcome.failed ? outcome.logs?.findLast(({ level, text }) => level === "error" && text.includes("\n    at ")) : undefined;
  if (!thrown) return [];
  // The log has more of a long message, which here would push the frames out of sight.
  const text = thrown.text.replace(/^(?! {4}at )(.{300}).+$/gmu, "$1…");
  return [titled("Stack", codeBlock(...withFrameLinks({ ...thrown, text }, outcome)), ...authorsLines(thrown, outcome))];
}

function logRow(log: LogLine, outcome: Outcome): HTMLElement {
  const label = toned(element("span", "bench-level", log.level), LEVEL_TONES[log.level]);
  return element("div", "bench-log", label, element("span", "bench-log-text", log.fromHost ? "sandbox: " : "", ...withFrameLinks(log, outcome)));
}

function hostCallRow(call: HostCall): HTMLElement {
  const failed = Boolean(call.error) || (call.status ?? 0) >= 400;
  const summary = element(
    "summary",
    "bench-summary",
    element("span", "bench-key", call.function),
    element("span", "bench-grow", [call.callee, call.method, call.target].filter(Boolean).join(" ")),
    ...(call.mock ? [badge("mock")] : []),
    badge(String(call.status ?? (failed ? "failed" : "ok")), failed ? "warning" : undefined),
    element("span", "bench-type", milliseconds(call.nanoseconds / 1e6)),
  );
  const texts = Object.entries({ Sent: call.body, Answer: call.answer, Error: call.error });
  const blocks = texts.flatMap(([title, text]) => (text ? [titled(title, codeBlock(text))] : []));
  if (call.mock) blocks.push(element("div", "bench-row", "Answered by the mock at", placeLink(call.mock)));
  return element("details", "", summary, element("div", "bench-details", ...(blocks.length > 0 ? blocks : [muted("Nothing was sent or returned.")])));
}
