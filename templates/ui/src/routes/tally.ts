import type { RouteRequest, RouteResponse } from "@neuralis/package-system/pdk-guest";
import type { State } from "../lifecycle.js";

export const pattern = "tally";
export const feature = "my-prefix.count";

const file = "tally.txt";

function readCount({ ctx }: State): number {
  const read = ctx.data.read(file);
  if (read.ok) return Number(read.content);
  if (read.error === "not_found") return 0;
  throw new Error(`cannot read ${file}: ${read.error}`);
}

export function GET(_req: RouteRequest, state: State): RouteResponse {
  return { status: 200, body: { count: readCount(state) } };
}

export function POST(_req: RouteRequest, state: State): RouteResponse {
  const count = readCount(state) + 1;
  const written = state.ctx.data.write(file, String(count));
  return written.ok ? { status: 200, body: { count } } : { status: 500, body: { error: written.error } };
}
