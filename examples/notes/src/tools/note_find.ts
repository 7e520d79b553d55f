import type { PdkContext, ToolResult } from '@neuralis/package-system/pdk-guest';
import { Notebook } from '../lib/notebook.js';
import { search } from '../lib/search.js';
import { answer } from './_result.js';

export default function findNotes({ query = '', limit = 10 }: { query?: string; limit?: number }, ctx: PdkContext): ToolResult {
  const all = search(new Notebook(ctx).all(), query);
  const notes = all.slice(0, limit);
  const lines = notes.map((hit) => `${hit.title}: ${hit.excerpt}`);
  if (all.length > limit) lines.push(`(${all.length - limit} more)`);
  return answer(lines.join('\n') || 'No notes found.', { notes, total: all.length });
}
