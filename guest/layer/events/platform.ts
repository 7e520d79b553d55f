// Takes the place of guest/web/events/platform.ts, with what either compiler has.

import type * as web from "../../web/events/platform.ts";

declare const self: typeof web;

export const Event = self.Event;
export const EventTarget = self.EventTarget;
export type Event = web.Event;

// The timers are a feature of their own, which may be installed later.
export function setTimeout(callback: () => void, delay: number): void {
  self.setTimeout(callback, delay);
}
