import type { PdkContext, ToolResult } from "@neuralis/package-system/pdk-guest";

export default function (args: ToolArgs[__NAME__], ctx: PdkContext): ToolResult {
  // Put the tool's work here.
  ctx.log.debug(__NAME__, args);
  return { content: [{ type: "text", text: JSON.stringify(args) }] };
}
