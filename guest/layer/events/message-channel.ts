import { EventTarget } from "../../web/events/event-target.ts";
import { Event, type EventInit } from "../../web/events/event.ts";
import { setImmediate } from "../timers.ts";

declare function structuredClone<Value>(value: Value, options?: { transfer: ArrayBuffer[] }): Value;

/** https://html.spec.whatwg.org/#messageevent */
export class MessageEvent<Data = unknown> extends Event {
  readonly data: Data;
  readonly ports: readonly MessagePort[];
  readonly origin: string;
  readonly lastEventId: string;
  readonly source: MessagePort | null;

  constructor(type: string, init?: EventInit & { data?: Data; ports?: MessagePort[]; origin?: string; lastEventId?: string; source?: MessagePort }) {
    super(type, init);
    this.origin = `${init?.origin ?? ""}`;
    this.lastEventId = `${init?.lastEventId ?? ""}`;
    this.source = init?.source ?? null;
    this.data = (init?.data ?? null) as Data;
    this.ports = init?.ports ?? [];
  }
}

type Transferable = ArrayBuffer | MessagePort;

let entangle: (one: MessagePort, other: MessagePort) => void;

/** https://html.spec.whatwg.org/#messageport. As in Node, a listener for "message" starts the port. */
export class MessagePort extends EventTarget {
  #other: MessagePort | undefined;
  #onmessage: ((event: MessageEvent) => void) | null = null;
  /** The messages that came before the port was started. */
  #waiting: MessageEvent[] | undefined = [];

  static {
    entangle = (one, other) => {
      one.#other = other;
      other.#other = one;
    };
  }

  constructor() {
    super();
    super.addEventListener("message", (event) => this.#onmessage?.(event as MessageEvent));
  }

  get onmessage(): ((event: MessageEvent) => void) | null {
    return this.#onmessage;
  }

  set onmessage(listener: ((event: MessageEvent) => void) | null) {
    this.#onmessage = listener;
    this.start();
  }

  override addEventListener(type: string, listener: ((event: MessageEvent) => void) | object | null, options?: boolean | object): void {
    super.addEventListener(type, listener as (event: Event) => void, options);
    if (type === "message") this.start();
  }

  postMessage(message?: unknown, options?: Transferable[] | { transfer?: Transferable[] }): void {
    const moved = (Array.isArray(options) ? options : options?.transfer) ?? [];
    const data = structuredClone(message, { transfer: moved.filter((item): item is ArrayBuffer => !(item instanceof MessagePort)) });
    const event = new MessageEvent("message", { data, ports: moved.filter((item) => item instanceof MessagePort) });
    if (this.#other) this.#other.#receive(event);
  }

  start(): void {
    const waiting = this.#waiting ?? [];
    this.#waiting = undefined;
    for (const event of waiting) this.#receive(event);
  }

  close(): void {
    if (this.#other) this.#other.#other = undefined;
    this.#other = undefined;
  }

  ref(): void {}

  unref(): void {}

  #receive(event: MessageEvent): void {
    if (this.#waiting) this.#waiting.push(event);
    else setImmediate(() => this.dispatchEvent(event));
  }
}

/** https://html.spec.whatwg.org/#messagechannel */
export class MessageChannel {
  readonly port1 = new MessagePort();
  readonly port2 = new MessagePort();

  constructor() {
    entangle(this.port1, this.port2);
  }
}
