import type { PdkContext } from "@neuralis/package-system/pdk-guest";

/** A route gets no ctx of its own, so the state is the ctx. */
export const init = (ctx: PdkContext): PdkContext => ctx;
