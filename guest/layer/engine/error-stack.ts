// In our engine, an error's stack is an accessor on Error.prototype, whose setter refuses all but a string and makes
// the property enumerable. In extism-js and in Node, any value is taken, and an error's stack stays hidden.

const { isError } = Error as unknown as { isError(value: unknown): boolean };

if (Object.getOwnPropertyDescriptor(Error.prototype, "stack")?.set) {
  Object.defineProperty(Error.prototype, "stack", {
    set(this: object, value: unknown): void {
      Object.defineProperty(this, "stack", { value, writable: true, enumerable: !isError(this), configurable: true });
    },
  });
}

export {};
