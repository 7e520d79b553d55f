import type { PdkContext } from "@neuralis/package-system/pdk-guest";

export type State = { ctx: PdkContext };

/** Hands ctx to the routes. */
export const init = (ctx: PdkContext): State => ({ ctx });
