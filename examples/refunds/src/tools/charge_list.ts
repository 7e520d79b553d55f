import type { PdkContext, ToolResult } from "@neuralis/package-system/pdk-guest";
import { say, withStripe } from "../lib/stripe";

const secondsPerDay = 24 * 60 * 60;

export default function ({ customer, days = 30 }: ToolArgs["charge_list"], ctx: PdkContext): Promise<ToolResult> {
  return withStripe(ctx, async (stripe) => {
    const since = Math.floor(Date.now() / 1000) - days * secondsPerDay;
    const lines: string[] = [];
    for await (const charge of stripe.charges.list({ customer, created: { gte: since } })) {
      lines.push(`${charge.id}: ${charge.amount} ${charge.currency}, ${charge.amount_refunded} refunded`);
    }
    return say(lines.join("\n") || `No charge in the last ${days} days.`);
  });
}
