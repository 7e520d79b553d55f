import type { PdkContext, ToolResult } from "@neuralis/package-system/pdk-guest";
import { addEntry } from "../guestbook.js";

// ToolArgs comes from tools/*.json. Run `neuralis types` after changing a schema.
export default function (args: ToolArgs["my_package_sign"], ctx: PdkContext): ToolResult {
  const count = addEntry(ctx, { author: ctx.session.userId, message: args.message });
  return { content: [{ type: "text", text: `Signed as entry ${count}.` }] };
}
