import type { PdkContext, ToolResult } from "@neuralis/package-system/pdk-guest";
import { say, withStripe } from "../lib/stripe";

export default function ({ charge, amount }: ToolArgs["charge_refund"], ctx: PdkContext): Promise<ToolResult> {
  return withStripe(ctx, async (stripe) => {
    const refund = await stripe.refunds.create({ charge, amount, metadata: { requested_by: ctx.session.userId } });
    return say(`${refund.id}: ${refund.amount} ${refund.currency}, ${refund.status}`);
  });
}
