// The module "neuralis:secrets". templates/editor/secrets.d.ts has its types.
// The work is in the runtime layer, so that bundling a package needs no pinned library.
import type * as Secrets from "../layer/secrets/secrets.ts";
import type { PdkContext, RouteRequest, RouteResponse } from "./types.d.ts";

declare const __neuralis: { modules: { "#secrets": typeof Secrets } };

export const secret = (ctx: PdkContext, name: string): string => __neuralis.modules["#secrets"].secret(ctx, name);

export const hasSecret = (ctx: PdkContext, name: string): boolean => __neuralis.modules["#secrets"].hasSecret(ctx, name);

export const putSecret = (req: RouteRequest, name: string): RouteResponse => __neuralis.modules["#secrets"].putSecret(req, name);

export const deleteSecret = (req: RouteRequest, name: string): RouteResponse => __neuralis.modules["#secrets"].deleteSecret(req, name);
