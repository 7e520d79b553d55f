import type { RouteRequest, RouteResponse } from "@neuralis/package-system/pdk-guest";
import { readEntries } from "../guestbook.ts";
import type { State } from "../lifecycle.ts";

export const pattern = "guestbook";
export const feature = "my-prefix.read";

export function GET(_req: RouteRequest, state: State): RouteResponse {
  return { status: 200, body: { entries: readEntries(state.ctx) } };
}
