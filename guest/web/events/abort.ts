import { DOMException } from "../dom-exception.ts";
import { EventTarget } from "./event-target.ts";
import { Event } from "./event.ts";

/** A package that names AbortSignal.timeout has it; a lone script does not. */
declare function setTimeout(callback: () => void, delay: number): { unref?(): void };

let abort: (signal: AbortSignal, reason: unknown) => void;

/** https://dom.spec.whatwg.org/#interface-AbortSignal */
export class AbortSignal extends EventTarget {
  // The bundler renames a class that mentions itself.
  static override readonly name: string = "AbortSignal";

  /** It is undefined until it is first set, which gives it its place among the listeners. */
  #onabort: ((event: Event) => void) | null | undefined;
  #reason: unknown;

  static {
    abort = (signal, reason = new DOMException("This operation was aborted", "AbortError")) => {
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

  static timeout(milliseconds: number): AbortSignal {
    if (typeof milliseconds !== "number") throw new TypeError("AbortSignal.timeout needs a number of milliseconds");
    if (!(milliseconds >= 0)) throw new RangeError(`AbortSignal.timeout cannot wait ${milliseconds} milliseconds`);
    const signal = new AbortSignal();
    setTimeout(() => abort(signal, new DOMException("The operation was aborted due to timeout", "TimeoutError")), milliseconds).unref?.();
    return signal;
  }

  get onabort(): ((event: Event) => void) | null {
    return this.#onabort ?? null;
  }

  set onabort(listener: ((event: Event) => void) | null) {
    if (this.#onabort === undefined) this.addEventListener("abort", (event) => this.#onabort?.(event));
    this.#onabort = listener ?? null;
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
