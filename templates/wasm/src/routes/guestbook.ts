import type { RouteRequest, RouteResponse } from "@neuralis/package-system/pdk-guest";
import { readEntries } from "../guestbook.js";
import type { State } from "../lifecycle.js";

export const pattern = "guestbook";
export const feature = "my-prefix.read";

export function GET(_req: RouteRequest, state: State): RouteResponse {
  return { status: 200, body: { entries: readEntries(state.ctx) } };
}
