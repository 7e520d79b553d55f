import type { PdkContext, ToolResult } from "@neuralis/package-system/pdk-guest";
import { toResult } from "../__FOLDER__/client.ts";
import { api } from "../__FOLDER__/operations.ts";

export default async function (args: ToolArgs[__NAME__], ctx: PdkContext): Promise<ToolResult> {
  const answer = await api.__FUNCTION__(args, ctx);
  return toResult(answer);
}
