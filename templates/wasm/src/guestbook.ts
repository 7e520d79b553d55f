import type { PdkContext } from "@neuralis/package-system/pdk-guest";

export interface Entry {
  author: string;
  message: string;
}

const file = "guestbook.json";

export function readEntries(ctx: PdkContext): Entry[] {
  const read = ctx.data.read(file);
  if (read.ok) return JSON.parse(read.content) as Entry[];
  if (read.error === "not_found") return [];
  throw new Error(`cannot read ${file}: ${read.error}`);
}

/** Gives the new number of entries. */
export function addEntry(ctx: PdkContext, entry: Entry): number {
  const entries = [...readEntries(ctx), entry];
  const written = ctx.data.write(file, JSON.stringify(entries));
  if (!written.ok) throw new Error(`cannot write ${file}: ${written.error}`);
  return entries.length;
}
