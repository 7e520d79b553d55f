import type { RouteRequest, RouteResponse } from "@neuralis/package-system/pdk-guest";
import { deleteSecret, putSecret } from "neuralis:secrets";

// Sets and removes the project's value. A handler reads it with secret(ctx, "TOKEN").
export const pattern = "secrets/TOKEN";
export const feature = "shop.secrets";

export function PUT(req: RouteRequest): RouteResponse {
  return putSecret(req, "TOKEN");
}

export function DELETE(req: RouteRequest): RouteResponse {
  return deleteSecret(req, "TOKEN");
}
