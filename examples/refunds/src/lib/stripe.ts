import type { PdkContext, ToolResult } from "@neuralis/package-system/pdk-guest";
import { secret } from "neuralis:secrets";
import Stripe from "stripe";

export const say = (text: string): ToolResult => ({ content: [{ type: "text", text }] });

const fail = (text: string): ToolResult => ({ ...say(text), isError: true });

/** Runs work with the project's client, and words Stripe's failures for an agent. */
export async function withStripe(ctx: PdkContext, work: (stripe: Stripe) => Promise<ToolResult>): Promise<ToolResult> {
  // The host closes an untrusted package that makes a request.
  if (ctx.context.trust === "untrusted") return fail("An administrator must trust this package before it can reach Stripe.");
  const key = secret(ctx, "STRIPE_KEY");
  try {
    // The client waits longer before each retry, and repeats its idempotency key, so a refund is made only once.
    return await work(new Stripe(key, { httpClient: Stripe.createFetchHttpClient(), maxNetworkRetries: 2, telemetry: false }));
  } catch (error) {
    // The client throws a plain error for a list of another shape.
    if (String(error).includes("Unexpected: Stripe API response")) return fail("Stripe's answer is not a list of charges. Try again later.");
    if (!(error instanceof Stripe.errors.StripeError)) throw error;
    const wasRefused = error.statusCode !== undefined && error.statusCode < 500;
    return fail(wasRefused ? `Stripe refused: ${error.message}` : "Stripe is not answering. List the charges before you repeat a refund.");
  }
}
