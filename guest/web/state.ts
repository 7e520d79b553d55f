/** The key of the method that returns an object's private contents, for assert.deepEqual to compare. */
export const stateOf: unique symbol = Symbol.for("neuralis.stateOf");
