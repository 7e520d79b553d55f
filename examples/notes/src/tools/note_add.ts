import type { PdkContext, ToolResult } from '@neuralis/package-system/pdk-guest';
import { Notebook, slugOf } from '../lib/notebook.js';
import { answer, refusal } from './_result.js';

export default function addNote({ title, text }: { title: string; text: string }, ctx: PdkContext): ToolResult {
  if (slugOf(title) === '') return refusal('A title needs a letter or a digit.');
  const { note, started } = new Notebook(ctx).add(title, text);
  return answer(`${started ? 'Started' : 'Added to'} "${note.title}".`, { slug: note.slug, started });
}
