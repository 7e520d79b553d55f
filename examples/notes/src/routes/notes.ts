import type { RouteRequest, RouteResponse } from '@neuralis/package-system/pdk-guest';
import { search } from '../lib/search.js';
import type { State } from '../lifecycle.js';

export const pattern = 'notes';
export const feature = 'notes.read';

export function GET(req: RouteRequest, { notebook }: State): RouteResponse {
  return { status: 200, body: { notes: search(notebook.all(), req.query.q ?? '') } };
}
