// How a body, which every module may have, meets the blobs and forms of the runtime layer.

export interface Content {
  bytes: Uint8Array<ArrayBuffer>;
  type: string;
}

/** The key of the method that gives a blob's or a form's Content. */
export const contentOf: unique symbol = Symbol.for("neuralis.contentOf");

/** The key of FormData's static method that reads a Content. */
export const formOf: unique symbol = Symbol.for("neuralis.formOf");
