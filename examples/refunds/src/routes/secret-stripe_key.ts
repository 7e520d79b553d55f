import type { RouteRequest, RouteResponse } from "@neuralis/package-system/pdk-guest";
import { deleteSecret, putSecret } from "neuralis:secrets";

// Sets and removes the project's value. A handler reads it with secret(ctx, "STRIPE_KEY").
export const pattern = "secrets/STRIPE_KEY";
export const feature = "refunds.secrets";

export function PUT(req: RouteRequest): RouteResponse {
  return putSecret(req, "STRIPE_KEY");
}

export function DELETE(req: RouteRequest): RouteResponse {
  return deleteSecret(req, "STRIPE_KEY");
}
