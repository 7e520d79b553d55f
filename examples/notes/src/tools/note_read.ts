import type { PdkContext, ToolResult } from '@neuralis/package-system/pdk-guest';
import { Notebook } from '../lib/notebook.js';
import { answer, refusal } from './_result.js';

export default function readNote({ title }: { title: string }, ctx: PdkContext): ToolResult {
  const notebook = new Notebook(ctx);
  const note = notebook.read(title);
  if (!note) return refusal(`There is no note "${title}". Look for it with note_find.`);
  const linkedFrom = notebook.linksTo(note);
  const footer = linkedFrom.length > 0 ? `\nLinked from: ${linkedFrom.join(', ')}` : '';
  return answer(note.markdown + footer, { slug: note.slug, linkedFrom });
}
