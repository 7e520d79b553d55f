import type { PdkContext, ToolResult } from "@neuralis/package-system/pdk-guest";

export default function (args: ToolArgs[__NAME__], ctx: PdkContext): ToolResult {
  // Put the tool's work here. Until then it fails, so that no agent takes the work for done.
  ctx.log.debug(__NAME__, args);
  return { isError: true, content: [{ type: "text", text: "This tool is not implemented yet." }] };
}
