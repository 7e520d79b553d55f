import type { RouteRequest, RouteResponse } from "@neuralis/package-system/pdk-guest";

export const pattern = __PATTERN__;
export const feature = __FEATURE__;

export function GET(req: RouteRequest): RouteResponse {
  // The query holds the pattern's parameters too.
  return { status: 200, body: { query: req.query } };
}
