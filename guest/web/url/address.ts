// IP addresses, in every spelling that a URL allows: https://url.spec.whatwg.org/#host-parsing

/** Gives the dotted decimal form of an address such as "0x7f.1", or null if it is not one. */
export function parseIPv4(text: string): string | null {
  const parts = text.replace(/\.$/, "").split(".").map(parseIPv4Number);
  // The last number fills all the bytes that the others leave.
  const last = parts.pop()!;
  if (parts.length > 3 || !parts.every((part) => part < 256) || !(last < 256 ** (4 - parts.length))) return null;
  for (let shift = 24 - 8 * parts.length; shift >= 0; shift -= 8) parts.push((last >>> shift) & 0xff);
  return parts.join(".");
}

function parseIPv4Number(text: string): number {
  if (/^0x[\da-f]*$/.test(text)) return parseInt(`0${text.slice(2)}`, 16);
  if (/^0[0-7]*$/.test(text)) return parseInt(text, 8);
  return /^[1-9]\d*$/.test(text) ? Number(text) : NaN;
}

/** Gives the shortest form of an IPv6 address, without brackets, or null if it is not one. */
export function parseIPv6(text: string): string | null {
  const halves = text
    .replace(/(?<=:)(?:\d{1,3}\.){3}\d{1,3}$/, dottedToGroups)
    .split("::")
    .map((half) => (half ? half.split(":") : []));
  const written = halves.flat();
  const missing = 8 - written.length;
  const complete = halves.length === 1 ? missing === 0 : halves.length === 2 && missing > 0;
  if (!complete || !written.every((group) => /^[\da-f]{1,4}$/i.test(group))) return null;

  const groups = [...halves[0], ...Array<string>(missing).fill("0"), ...(halves[1] ?? [])];
  return compressZeros(groups.map((group) => parseInt(group, 16).toString(16)).join(":"));
}

/** Rewrites an IPv4 tail as two groups. One that is not plain decimal is left to be refused. */
function dottedToGroups(dotted: string): string {
  if (parseIPv4(dotted) !== dotted) return dotted;
  const hex = Uint8Array.from(dotted.split("."), Number).toHex();
  return `${hex.slice(0, 4)}:${hex.slice(4)}`;
}

/** Replaces the first of the longest runs of two or more zero groups with "::". */
function compressZeros(address: string): string {
  const padded = `:${address}:`;
  for (let count = 8; count > 1; count--) {
    const run = `${":0".repeat(count)}:`;
    const at = padded.indexOf(run);
    if (at >= 0) return `${padded.slice(1, at)}::${padded.slice(at + run.length, -1)}`;
  }
  return address;
}
