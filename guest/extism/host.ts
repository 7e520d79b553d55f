import { type Binary, bytesOf, bytesOfText, kindOf } from "./bytes.ts";
import { readInput, setOutput } from "./call.ts";
import { engine, layout } from "./engine.ts";
import { requireHost } from "./loading.ts";
import { callHost } from "./postponed.ts";
import { isNumeric, readRegister, writeRegister } from "./registers.ts";
import { decodeUtf8 } from "./utf8.ts";

/** The engine has these, which are newer than the project's `lib`. */
interface Base64 {
  prototype: { toBase64(): string };
  fromBase64(text: string): Uint8Array<ArrayBuffer>;
}
const base64 = Uint8Array as unknown as Base64;

/** extism-js numbers the host functions in the order of their names. */
const byName = layout.host.map(({ name }, id) => ({ name, id })).sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));

function invokeFunc(number: number, ...args: unknown[]): number | bigint | undefined {
  if (!byName[number]) throw new RangeError(`the interface file has no host function number ${number}`);
  return invoke(byName[number].id, ...args);
}

function invoke(id: number, ...args: unknown[]): number | bigint | undefined {
  const { name, params, result } = layout.host[id];
  requireHost(name);
  params.forEach((type, index) => {
    const arg = args[index] ?? 0;
    if (!isNumeric(arg)) {
      throw new TypeError(`argument ${index + 1} of ${name} must be a number, such as a handle's offset, not ${kindOf(arg)}`);
    }
    writeRegister(index, type, arg);
  });
  return callHost(() => {
    engine.call(layout.env.length + id);
    return result && readRegister(0, result);
  });
}

/** The call's input and output, and the host functions of the interface file. */
export const Host = {
  invokeFunc,
  invokeFunc0(id: number, ...args: unknown[]): void {
    invokeFunc(id, ...args);
  },
  getFunctions(): Record<string, (...args: unknown[]) => unknown> {
    return Object.fromEntries(layout.host.map(({ name }, id) => [name, invoke.bind(null, id)]));
  },
  inputBytes(): ArrayBuffer {
    requireHost("Host.inputBytes");
    return readInput().buffer;
  },
  inputString(): string {
    requireHost("Host.inputString");
    return decodeUtf8(readInput());
  },
  outputBytes(output: Binary): boolean {
    requireHost("Host.outputBytes");
    setOutput(bytesOf(output, "Host.outputBytes").slice());
    return true;
  },
  outputString(output: string): boolean {
    requireHost("Host.outputString");
    setOutput(bytesOfText(output, "Host.outputString"));
    return true;
  },
  arrayBufferToBase64(input: Binary): string {
    return base64.prototype.toBase64.call(bytesOf(input, "Host.arrayBufferToBase64"));
  },
  base64ToArrayBuffer(input: string): ArrayBuffer {
    return base64.fromBase64(input).buffer;
  },
};
