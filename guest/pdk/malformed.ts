// Warnings of a malformed result. It still goes to the caller, since what the host makes of it is not known.
import { describe } from "./results.ts";
import type { ToolResult } from "./types.d.ts";
import { ask } from "./wire.ts";

/** The members that each type of block needs as strings, besides its type. */
const textMembers = new Map([
  ["text", ["text"]],
  ["image", ["data", "mimeType"]],
  ["audio", ["data", "mimeType"]],
  ["resource_link", ["uri"]],
]);

function promiseFault(name: string, value: unknown): string | undefined {
  return value instanceof Promise ? `${name} is a promise; await it` : undefined;
}

function blockFault(name: string, block: unknown): string | undefined {
  if (describe(block) !== "an object" || block instanceof Promise) {
    return promiseFault(name, block) ?? `${name} is ${describe(block)}; write { type: "text", text: "…" }`;
  }
  const members = block as Record<string, unknown>;
  const key = ["type", ...(textMembers.get(members.type as string) ?? [])].find((needed) => typeof members[needed] !== "string");
  return key && (promiseFault(`${name}.${key}`, members[key]) ?? `${name}.${key} is ${describe(members[key])}, not a string`);
}

function warn(handler: string, faults: (string | undefined)[]): void {
  const [first, ...others] = faults.filter(Boolean);
  if (!first) return;
  const more = others.length > 0 ? ` (and ${others.length} more)` : "";
  ask("write_log", { level: "warn", message: `${handler} returned a malformed result: ${first}${more}`, data: undefined });
}

/** Logs the first fault of a result that has a content array. */
export function warnOfToolResult(handler: string, { content, structuredContent }: ToolResult): void {
  const faults = Array.from(content, (block, index) => blockFault(`content[${index}]`, block));
  warn(handler, [...faults, promiseFault("structuredContent", structuredContent)]);
}
