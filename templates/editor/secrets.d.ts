/** Keys and passwords, kept sealed for each project. `neuralis add secret NAME` adds the routes that set one. */
declare module "neuralis:secrets" {
  import type { PdkContext, RouteRequest, RouteResponse } from "@neuralis/package-system/pdk-guest";

  /** The value for the calling project. It throws if there is none. Call it in each call, and keep the value nowhere. */
  export function secret(ctx: PdkContext, name: string): string;

  /** Whether the calling project has a value. */
  export function hasSecret(ctx: PdkContext, name: string): boolean;

  /** Answers `PUT secrets/NAME`, whose body is `{"value": TEXT}`. */
  export function putSecret(req: RouteRequest, name: string): RouteResponse;

  /** Answers `DELETE secrets/NAME`. */
  export function deleteSecret(req: RouteRequest, name: string): RouteResponse;
}
