import { performance } from "../performance.ts";
import type { EventTarget } from "./event-target.ts";

/** What an event is made with. */
export interface EventInit {
  bubbles?: boolean;
  cancelable?: boolean;
  composed?: boolean;
}

/** The part of an event that a dispatch changes. */
interface Progress {
  target: EventTarget | null;
  dispatching: boolean;
  inPassiveListener: boolean;
  stoppedImmediately: boolean;
}

/** Opens an event's progress. For EventTarget alone. */
export let progressOf: (event: Event) => Progress;

/** https://dom.spec.whatwg.org/#interface-event. Targets form no tree here, so nothing bubbles. */
export class Event {
  // The bundler renames a class that mentions itself.
  static readonly name: string = "Event";

  static readonly NONE = 0;
  static readonly CAPTURING_PHASE = 1;
  static readonly AT_TARGET = 2;
  static readonly BUBBLING_PHASE = 3;

  static {
    progressOf = (event) => event.#progress;
  }

  readonly type: string;
  readonly bubbles: boolean;
  readonly cancelable: boolean;
  readonly composed: boolean;
  readonly isTrusted = false;
  readonly timeStamp = performance.now();
  cancelBubble = false;
  #canceled = false;
  readonly #progress: Progress = { target: null, dispatching: false, inPassiveListener: false, stoppedImmediately: false };

  constructor(type: string, init?: EventInit) {
    if (arguments.length === 0) throw new TypeError("An Event needs a type");
    this.type = `${type}`;
    this.bubbles = Boolean(init?.bubbles);
    this.cancelable = Boolean(init?.cancelable);
    this.composed = Boolean(init?.composed);
  }

  get target(): EventTarget | null {
    return this.#progress.target;
  }

  get currentTarget(): EventTarget | null {
    return this.#progress.dispatching ? this.target : null;
  }

  get eventPhase(): number {
    return this.#progress.dispatching ? Event.AT_TARGET : Event.NONE;
  }

  get defaultPrevented(): boolean {
    return this.#canceled;
  }

  composedPath(): EventTarget[] {
    return this.currentTarget ? [this.currentTarget] : [];
  }

  preventDefault(): void {
    if (this.cancelable && !this.#progress.inPassiveListener) this.#canceled = true;
  }

  stopPropagation(): void {
    this.cancelBubble = true;
  }

  stopImmediatePropagation(): void {
    this.cancelBubble = true;
    this.#progress.stoppedImmediately = true;
  }

  get [Symbol.toStringTag](): string {
    return "Event";
  }
}

/** https://dom.spec.whatwg.org/#interface-customevent */
export class CustomEvent<Detail = unknown> extends Event {
  readonly detail: Detail | null;

  constructor(type: string, init?: EventInit & { detail?: Detail }) {
    super(type, init);
    this.detail = init?.detail ?? null;
  }
}
