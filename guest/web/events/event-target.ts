import { console } from "../console/console.ts";
import { DOMException } from "../dom-exception.ts";
import type { AbortSignal } from "./abort.ts";
import { Event, progressOf } from "./event.ts";

type Callback = ((event: Event) => void) | { handleEvent(event: Event): void };

interface ListenerOptions {
  capture?: boolean;
  once?: boolean;
  passive?: boolean;
  signal?: AbortSignal;
}

interface Listener extends ListenerOptions {
  type: string;
  callback: Callback;
}

/** https://dom.spec.whatwg.org/#interface-eventtarget */
export class EventTarget {
  readonly #listeners = new Set<Listener>();

  addEventListener(type: string, callback: Callback | null, options?: boolean | ListenerOptions): void {
    const settings = readOptions(options);
    if (!callback || settings.signal?.aborted || this.#find(type, callback, settings)) return;
    const listener = { ...settings, type: `${type}`, callback };
    this.#listeners.add(listener);
    settings.signal?.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  removeEventListener(type: string, callback: Callback | null, options?: boolean | ListenerOptions): void {
    const listener = this.#find(type, callback, readOptions(options));
    if (listener) this.#listeners.delete(listener);
  }

  dispatchEvent(event: Event): boolean {
    if (!(event instanceof Event)) throw new TypeError("dispatchEvent needs an Event");
    const progress = progressOf(event);
    if (progress.dispatching) throw new DOMException(`The event "${event.type}" is already being dispatched`, "InvalidStateError");
    progress.target = this;
    progress.dispatching = true;
    for (const listener of [...this.#listeners]) {
      if (progress.stoppedImmediately) break;
      // An earlier listener may have removed this one.
      if (listener.type !== event.type || !this.#listeners.has(listener)) continue;
      if (listener.once) this.#listeners.delete(listener);
      progress.inPassiveListener = Boolean(listener.passive);
      this.#call(listener.callback, event);
    }
    progress.dispatching = progress.inPassiveListener = progress.stoppedImmediately = event.cancelBubble = false;
    return !event.defaultPrevented;
  }

  get [Symbol.toStringTag](): string {
    return "EventTarget";
  }

  #find(type: string, callback: Callback | null, { capture }: ListenerOptions): Listener | undefined {
    return [...this.#listeners].find((known) => known.type === `${type}` && known.callback === callback && known.capture === capture);
  }

  #call(callback: Callback, event: Event): void {
    try {
      if (typeof callback === "function") callback.call(this, event);
      else callback.handleEvent(event);
    } catch (error) {
      // As in a browser: it is reported, and the other listeners still run.
      console.error("A listener for %o threw:", event.type, error);
    }
  }
}

function readOptions(options?: boolean | ListenerOptions): ListenerOptions {
  if (typeof options !== "object") return { capture: Boolean(options) };
  return { capture: Boolean(options?.capture), once: options?.once, passive: options?.passive, signal: options?.signal };
}
