// What "neuralis:secrets" does.

import type { PdkContext, PdkData, PdkSession, RouteRequest, RouteResponse } from "../../pdk/types.d.ts";
import { toScalarString } from "../../web/convert.ts";
import { encodeUtf8 } from "../../web/primitives.ts";
import type { Shared } from "../shared.d.ts";
import { contextOfInit, guard, unguarded } from "./guard.ts";
import { remember } from "./scrub.ts";
import { type Slot, erase, load, save } from "./store.ts";

declare const __neuralis: Shared;

__neuralis.guard = guard;

/** In bytes. It has room for a private key. */
const longestValue = 16 << 10;

function slotOf(data: PdkData | undefined, session: PdkSession | undefined, name: string): Slot {
  // The name is not quoted: it may be a value that was passed by mistake.
  if (typeof name !== "string" || !/^[A-Z_][A-Z0-9_]{0,63}$/.test(name)) {
    throw new TypeError('a secret\'s name has up to 64 capitals, digits and _, as in secret(ctx, "API_KEY")');
  }
  if (!data) throw new TypeError(`the secret ${name} needs a handler's ctx; in a route, take the one that init returns`);
  if (!session?.projectId) throw new Error(`the secret ${name} belongs to a project, and the call names none`);
  return { data: unguarded(data), projectId: session.projectId, name };
}

export function secret(ctx: PdkContext, name: string): string {
  const value = load(slotOf(ctx?.data, ctx?.session, name));
  if (value === undefined) {
    throw new Error(
      `the secret ${name} is not set for this project. On a host, its owner sets it with PUT secrets/${name} and the body {"value": "…"}. ` +
        `Locally, pass --secret ${name}, or give the scenario "secrets"`,
    );
  }
  remember(name, value);
  return value;
}

export function hasSecret(ctx: PdkContext, name: string): boolean {
  return load(slotOf(ctx?.data, ctx?.session, name)) !== undefined;
}

export function putSecret(req: RouteRequest, name: string): RouteResponse {
  const given = (req.body as { value?: unknown } | null | undefined)?.value;
  // A pasted key often ends in a line break, which no header can hold.
  const value = typeof given === "string" ? given.replace(/^[^\r\n]*\r?\n$/, (line) => line.trimEnd()) : "";
  if (!value.trim() || toScalarString(value) !== value || encodeUtf8(value).length > longestValue) {
    return { status: 400, body: { error: 'send the JSON {"value": TEXT}, where TEXT is not blank and has at most 16 KB' } };
  }
  save(slotOf(contextOfInit()?.data, req.session, name), value);
  return { status: 200, body: { name, set: true } };
}

export function deleteSecret(req: RouteRequest, name: string): RouteResponse {
  erase(slotOf(contextOfInit()?.data, req.session, name));
  return { status: 200, body: { name, set: false } };
}
