// A name that starts with _ is not a tool.
import type { ToolResult } from '@neuralis/package-system/pdk-guest';

export function answer(text: string, structuredContent: object): ToolResult {
  return { content: [{ type: 'text', text }], structuredContent };
}

export function refusal(text: string): ToolResult {
  return { content: [{ type: 'text', text }], isError: true };
}
