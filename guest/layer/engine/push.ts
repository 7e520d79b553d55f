// In extism-js, a push onto an array that ends in holes, such as `new Array(3)`, fills the holes with stray memory.

import { replaceMethods } from "./replace.ts";

const { push } = Array.prototype;
const { apply } = Reflect;

function fillsHoles(): boolean {
  // The hole once held a number, so the fault brings back no dangling pointer.
  const array = [1, 2];
  array.length = 1;
  array.length = 2;
  array.push(3);
  return 1 in array;
}

if (fillsHoles()) {
  replaceMethods(Array.prototype, {
    push(this: unknown[], ...items: unknown[]): number {
      const length = this.length;
      if (length === 0 || this[length - 1] !== undefined || !Array.isArray(this)) return apply(push, this, items);
      for (let index = 0; index < items.length; index++) this[length + index] = items[index];
      return (this.length = length + items.length);
    },
  });
}
