// Strings as sequences of 16-bit code units.

// The engine refuses a call with more than 65,535 arguments.
const unitsPerCall = 8192;

/** Makes a string with one code unit for each element. Given bytes, this decodes ISO 8859-1. */
export function fromCodeUnits(units: Uint8Array | Uint16Array): string {
  if (units.length <= unitsPerCall) return Reflect.apply(String.fromCharCode, null, units);
  let text = "";
  for (let start = 0; start < units.length; start += unitsPerCall) {
    text += Reflect.apply(String.fromCharCode, null, units.subarray(start, start + unitsPerCall));
  }
  return text;
}

/** Reads little-endian code units. An odd last byte is left out. */
export function readCodeUnits(bytes: Uint8Array): Uint16Array {
  const units = new Uint16Array(bytes.length >>> 1);
  new Uint8Array(units.buffer).set(bytes.subarray(0, units.byteLength));
  return units;
}

/** Returns the code units of a string. */
export function toCodeUnits(text: string): Uint16Array {
  const units = new Uint16Array(text.length);
  for (let index = 0; index < units.length; index++) units[index] = text.charCodeAt(index);
  return units;
}
