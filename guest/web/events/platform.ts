// What abort.ts builds on. In the runtime layer, guest/layer/events/platform.ts takes this file's place.

export { setTimeout } from "../timers.ts";
export { EventTarget } from "./event-target.ts";
export { Event } from "./event.ts";
