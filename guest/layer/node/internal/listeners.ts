// As much of an EventEmitter as process and its streams need, without the weight of node:events.

type Listener = Function;
type Change = <Self>(this: Self, name: string | symbol, listener: Listener) => Self;

export interface Listeners extends Record<"on" | "addListener" | "prependListener" | "once" | "off" | "removeListener", Change> {
  removeAllListeners<Self>(this: Self, name?: string | symbol): Self;
  listeners(name: string | symbol): Listener[];
  listenerCount(name: string | symbol): number;
  emit(name: string | symbol, ...args: unknown[]): boolean;
}

/** Returns the methods of one emitter. onAdd sees the event of each new listener. */
export function createListeners(onAdd?: (name: string | symbol) => void): Listeners {
  let entries: { name: string | symbol; listener: Listener; once: boolean }[] = [];
  const listeners = (name: string | symbol): Listener[] => entries.filter((entry) => entry.name === name).map((entry) => entry.listener);
  const adder = (method: "push" | "unshift", once: boolean): Change =>
    function (name, listener) {
      onAdd?.(name);
      entries[method]({ name, listener, once });
      return this;
    };
  const off: Change = function (name, listener) {
    const last = entries.findLast((entry) => entry.name === name && entry.listener === listener);
    entries = entries.filter((entry) => entry !== last);
    return this;
  };
  return {
    on: adder("push", false),
    addListener: adder("push", false),
    prependListener: adder("unshift", false),
    once: adder("push", true),
    off,
    removeListener: off,
    removeAllListeners(name) {
      entries = entries.filter((entry) => name !== undefined && entry.name !== name);
      return this;
    },
    listeners,
    listenerCount: (name) => listeners(name).length,
    emit(name, ...args) {
      const called = listeners(name);
      entries = entries.filter((entry) => entry.name !== name || !entry.once);
      for (const listener of called) Reflect.apply(listener, this, args);
      return called.length > 0;
    },
  };
}
