import { runOrFailCall } from "../../microtask.ts";
import { queueTick } from "../../ticks.ts";
import { checkFunction } from "./arguments.ts";

export function nextTick<Args extends unknown[]>(callback: (...args: Args) => void, ...args: Args): void {
  checkFunction("callback", callback);
  queueTick(() => runOrFailCall(() => callback(...args)));
}
