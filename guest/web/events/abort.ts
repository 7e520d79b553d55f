import { domException } from "../engine.ts";
import { refuseTimer } from "../timers.ts";
import { EventTarget } from "./event-target.ts";
import { Event } from "./event.ts";

let abort: (signal: AbortSignal, reason: unknown) => void;

/** https://dom.spec.whatwg.org/#interface-AbortSignal */
export class AbortSignal extends EventTarget {
  // The bundler renames a class that mentions itself.
  static override readonly name: string = "AbortSignal";

  onabort: ((event: Event) => void) | null = null;
  #reason: unknown;

  static {
    abort = (signal, reason = domException("AbortError", "This operation was aborted")) => {
      if (signal.aborted) return;
      signal.#reason = reason;
      signal.dispatchEvent(new Event("abort"));
    };
  }

  static abort(reason?: unknown): AbortSignal {
    const signal = new AbortSignal();
    abort(signal, reason);
    return signal;
  }

  static any(sources: Iterable<AbortSignal>): AbortSignal {
    const signal = new AbortSignal();
    for (const source of sources) {
      if (source.aborted) abort(signal, source.reason);
      else source.addEventListener("abort", () => abort(signal, source.reason), { signal });
    }
    return signal;
  }

  /** Refused, like every timer. */
  static timeout(): never {
    return refuseTimer("AbortSignal.timeout");
  }

  constructor() {
    super();
    this.addEventListener("abort", (event) => this.onabort?.(event));
  }

  get aborted(): boolean {
    return this.#reason !== undefined;
  }

  get reason(): unknown {
    return this.#reason;
  }

  throwIfAborted(): void {
    if (this.aborted) throw this.#reason;
  }

  override get [Symbol.toStringTag](): string {
    return "AbortSignal";
  }
}

/** https://dom.spec.whatwg.org/#interface-abortcontroller */
export class AbortController {
  readonly signal = new AbortSignal();

  abort(reason?: unknown): void {
    abort(this.signal, reason);
  }

  get [Symbol.toStringTag](): string {
    return "AbortController";
  }
}
