// The inspect library copies the methods of Atomics as it loads, and never calls one. The engine has no Atomics.

const placeholder = {} as Atomics;
globalThis.Atomics ??= placeholder;

export function removePlaceholder(): void {
  if (globalThis.Atomics === placeholder) delete (globalThis as { Atomics?: Atomics }).Atomics;
}
