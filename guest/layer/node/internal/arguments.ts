import { typeError } from "../../../web/buffer/errors.ts";
import { type BufferSource, isArrayBuffer, viewBytes } from "../../../web/convert.ts";

export type Data = string | BufferSource;
export type Callback<Result> = (error: Error | null, result: Result) => void;

/** Views text or bytes as bytes. The argument's name is for the error. */
export function toBytes(name: string, data: Data, encoding?: string): Uint8Array {
  if (typeof data === "string") return Buffer.from(data, encoding);
  if (ArrayBuffer.isView(data) || isArrayBuffer(data)) return viewBytes(data, name);
  throw typeError("ERR_INVALID_ARG_TYPE", `The ${name} must be a string, a Buffer or a typed array, not ${data === null ? "null" : typeof data}`);
}

/** Views bytes as a Buffer. */
export function toBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function checkFunction(name: string, value: unknown): asserts value is Function {
  if (typeof value !== "function") throw typeError("ERR_INVALID_ARG_TYPE", `The ${name} must be a function, not ${typeof value}`);
}

/** Passes a result to a callback, after the caller has returned. */
export function callBack<Result>(callback: Callback<Result> | undefined, result: Result): void {
  checkFunction("callback", callback);
  queueMicrotask(() => callback(null, result));
}

/** Returns the error with which Node's functions answer an aborted signal. */
export function abortError(signal: AbortSignal): Error {
  return Object.assign(new Error("The operation was aborted", { cause: signal.reason }), { name: "AbortError", code: "ABORT_ERR" });
}

/** Throws if one of the named options, which the sandbox cannot honour, is turned on. */
export function refuseOptions(owner: string, options: unknown, names: string[]): void {
  const name = names.find((candidate) => Reflect.get(Object(options), candidate));
  if (name) throw typeError("ERR_NOT_AVAILABLE", `The option ${name} of ${owner} is not available in the sandbox`);
}
