// How a bridge takes the place of a built-in.

const bridged = Symbol.for("neuralis.bridged");

/** Marks a function as a bridge. */
export function markBridge(bridge: object): void {
  Object.defineProperty(bridge, bridged, { value: true });
}

/** Reports whether a function is a bridge already. A deployed folder that runs locally has the layer twice. */
export function isBridge(member: object | undefined): boolean {
  return member !== undefined && Object.hasOwn(member, bridged);
}

/** Puts each method in the place of the owner's own, with the same length, unless that one is a bridge. */
export function replaceMethods(owner: object, methods: Record<string, (...args: never[]) => unknown>): void {
  for (const [name, method] of Object.entries(methods)) {
    const original: (() => unknown) | undefined = Reflect.get(owner, name);
    if (isBridge(original)) continue;
    markBridge(method);
    Object.defineProperty(method, "length", { value: (original ?? method).length });
    Object.defineProperty(owner, name, { value: method, writable: true, configurable: true });
  }
}
