import type { RouteRequest, RouteResponse } from '@neuralis/package-system/pdk-guest';
import type { State } from '../lifecycle.js';

export const pattern = 'notes/:title';
export const feature = 'notes.read';

export function GET(req: RouteRequest, { notebook }: State): RouteResponse {
  const note = notebook.read(req.query.title ?? '');
  if (!note) return { status: 404, body: { error: 'There is no such note.' } };
  return { status: 200, body: { ...note, linkedFrom: notebook.linksTo(note) } };
}
