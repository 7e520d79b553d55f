import type { PdkContext, ToolResult } from "@neuralis/package-system/pdk-guest";
import { toResult } from "../api/client.ts";
import { api } from "../api/operations.ts";

export default async function (args: ToolArgs["shop_ping"], ctx: PdkContext): Promise<ToolResult> {
  const answer = await api.ping(args, ctx);
  return toResult(answer);
}
