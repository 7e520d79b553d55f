import type { RouteRequest, RouteResponse } from '@neuralis/package-system/pdk-guest';
import { slugOf } from '../lib/notebook.js';
import type { State } from '../lifecycle.js';

// A feature gates a whole file, so writing has a file of its own, with the same pattern as reading.
export const pattern = 'notes/:title';
export const feature = 'notes.write';

const maxTextLength = 20_000;

export function POST(req: RouteRequest, { notebook }: State): RouteResponse {
  const title = req.query.title ?? '';
  // A tool's arguments are checked against its schema. A route's body is not.
  const { text } = (req.body ?? {}) as { text?: unknown };
  if (typeof text !== 'string' || text.trim() === '' || text.length > maxTextLength) {
    return { status: 422, body: { error: `Send {"text": "..."}, with 1 to ${maxTextLength} characters.` } };
  }
  if (slugOf(title) === '') return { status: 422, body: { error: 'A title needs a letter or a digit.' } };
  const { note, started } = notebook.add(title, text);
  return { status: started ? 201 : 200, body: { slug: note.slug } };
}
