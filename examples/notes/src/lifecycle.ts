import type { PdkContext } from '@neuralis/package-system/pdk-guest';
import { Notebook } from './lib/notebook.js';

export interface State {
  notebook: Notebook;
}

/** A route is given this state in place of ctx. */
export function init(ctx: PdkContext): State {
  return { notebook: new Notebook(ctx) };
}
