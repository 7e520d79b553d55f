// What a model is told of the package, for the chosen caller, and how much of its context that takes.
import { readListing, type Listing } from "./api.ts";
import { currentSession } from "./caller.ts";
import { badge, codeBlock, empty, heading, jsonBlock, muted, size } from "./controls.ts";
import { element, failure, keyed } from "./view.ts";

/** A rule of thumb for English and JSON. Each model has its own tokenizer. */
const BYTES_PER_TOKEN = 4;

interface Item {
  kind: string;
  name: string;
  bytes: number;
  content: HTMLElement[];
}

/** Returns the screen's introduction, and a function that fetches its body. */
export function modelScreen(): [HTMLElement, () => Promise<HTMLElement[]>] {
  return [
    element("header", "bench-intro", heading("What the model sees"), muted("Only what this caller's features admit is listed.")),
    () => readListing(currentSession().features).then(listingView, (cause) => [failure("The listing is not available", cause)]),
  ];
}

function listingView(listing: Listing): HTMLElement[] {
  const { description, tools, prompts, resources } = listing;
  const textItem = (kind: string, name: string, text: string, counted = text): Item => ({ kind, name, bytes: new Blob([counted]).size, content: [codeBlock(text)] });
  const always = [
    ...(description ? [textItem("package", "description", description)] : []),
    ...tools.map((tool): Item => ({ kind: "tool", name: tool.name, bytes: tool.size, content: [muted(tool.description ?? ""), jsonBlock(tool.inputSchema)] })),
    ...prompts.map(({ name, description = "" }) => textItem("skill", name, description, name + description)),
  ];
  const files = resources.filter(({ name }) => !prompts.some(({ path }) => path === name));
  const onDemand = [
    ...prompts.map(({ name, text }) => textItem("skill", name, text)),
    ...files.map((file): Item => ({ kind: "file", name: file.name, bytes: file.size ?? 0, content: [muted(file.description ?? "It has no description.")] })),
  ];
  if (always.length + onDemand.length === 0) return [empty("The model sees nothing of this package.")];
  const figures = [
    figure(size(listing.size), "at every step"),
    figure(`≈ ${Math.ceil(listing.size / BYTES_PER_TOKEN)}`, `tokens, at ${BYTES_PER_TOKEN} bytes each`),
    figure(String(tools.length), tools.length === 1 ? "tool" : "tools"),
    figure(String(prompts.length), prompts.length === 1 ? "skill" : "skills"),
  ];
  return [element("div", "bench-figures", ...figures), ...itemList("Sent at every step", always), ...itemList("Sent when asked for", onDemand)];
}

function figure(value: string, caption: string): HTMLElement {
  return element("div", "bench-card bench-figure", element("div", "bench-figure-value", value), element("div", "bench-help", caption));
}

function itemList(title: string, items: Item[]): HTMLElement[] {
  if (items.length === 0) return [];
  const largest = Math.max(1, ...items.map(({ bytes }) => bytes));
  const rows = items.map(({ kind, name, bytes, content }) => {
    const meter = element("span", "bench-meter");
    meter.style.setProperty("--preview-share", `${(100 * bytes) / largest}%`);
    const summary = element("summary", "bench-summary", badge(kind), element("span", "bench-grow", name), meter, element("span", "bench-size", size(bytes)));
    return keyed(`${title} ${kind} ${name}`, element("details", "", summary, element("div", "bench-details", ...content)));
  });
  return [element("section", "bench-block", element("h3", "bench-caption", title), element("div", "bench-card bench-list bench-rows", ...rows))];
}
