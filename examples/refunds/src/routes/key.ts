import type { RouteHandler, PdkContext } from "@neuralis/package-system/pdk-guest";
import { keyPath } from "../lib/stripe";

export const pattern = "key";
export const feature = "refunds.manage";

export const PUT: RouteHandler<PdkContext> = ({ body, session }, ctx) => {
  const key = (body as { key?: unknown } | null | undefined)?.key;
  if (typeof key !== "string" || !/^[rs]k_\w+$/.test(key)) return { status: 400, body: { error: 'send {"key": "rk_…"}' } };
  const written = ctx.data.write(keyPath(session.projectId), key);
  return written.ok ? { status: 200, body: { saved: true } } : { status: 500, body: { error: written.error } };
};
