import { parseIPv4, parseIPv6 } from "./address.ts";
import { domainToAscii } from "./domain.ts";
import { opaqueSet, percentDecode, percentEncode } from "./percent.ts";

/** Gives the canonical form of a host, or null if it is not one. Only special schemes have domains. */
export function parseHost(text: string, special: boolean): string | null {
  if (text.startsWith("[")) {
    const address = text.endsWith("]") ? parseIPv6(text.slice(1, -1)) : null;
    return address && `[${address}]`;
  }
  if (!special) return /[\0\t\n\r #/:<>?@[\\\]^|]/.test(text) ? null : percentEncode(text, opaqueSet);

  const domain = domainToAscii(percentDecode(text));
  if (!domain || /[\0- #%/:<>?@[\\\]^|\x7f]/.test(domain)) return null;
  return /(?:^|\.)(?:\d+|0x[\da-f]*)\.?$/.test(domain) ? parseIPv4(domain) : domain;
}

/** Splits "host:port" at the first colon outside brackets. The port is undefined if there is none. */
export function splitPort(text: string): [host: string, port?: string] {
  const colon = text.indexOf(":", text.startsWith("[") ? text.indexOf("]") : 0);
  return colon < 0 ? [text] : [text.slice(0, colon), text.slice(colon + 1)];
}
