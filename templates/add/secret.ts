import type { RouteRequest, RouteResponse } from "@neuralis/package-system/pdk-guest";
import { deleteSecret, putSecret } from "neuralis:secrets";

// Sets and removes the project's value. A handler reads it with secret(ctx, __NAME__).
export const pattern = __PATTERN__;
export const feature = __FEATURE__;

export function PUT(req: RouteRequest): RouteResponse {
  return putSecret(req, __NAME__);
}

export function DELETE(req: RouteRequest): RouteResponse {
  return deleteSecret(req, __NAME__);
}
