import type { PdkContext } from "@neuralis/package-system/pdk-guest";

export interface State {
  ctx: PdkContext;
}

/** Runs once, before the first call. Routes get what it returns. */
export function init(ctx: PdkContext): State {
  return { ctx };
}
