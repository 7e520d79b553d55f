// Punycode, with the parameters and the variable names of RFC 3492.

const base = 36;
const digits = "abcdefghijklmnopqrstuvwxyz0123456789";
const initialBias = 72;
const initialN = 128;

/** Encodes one label of a domain, without the "xn--". */
export function toPunycode(label: string): string {
  const points = Array.from(label, (character) => character.codePointAt(0)!);
  let output = label.replace(/[^\0-\x7f]/g, "");
  const basicCount = output.length;
  if (basicCount) output += "-";

  let [n, delta, bias, handled] = [initialN, 0, initialBias, basicCount];
  for (const next of [...new Set(points)].filter((point) => point >= initialN).sort((a, b) => a - b)) {
    delta += (next - n) * (handled + 1);
    for (const point of points) {
      if (point < next) delta++;
      if (point !== next) continue;
      output += encodeInteger(delta, bias);
      bias = adapt(delta, handled + 1, handled === basicCount);
      delta = 0;
      handled++;
    }
    delta++;
    n = next + 1;
  }
  return output;
}

/** Decodes one lower-case label without its "xn--", or gives null if it is malformed. */
export function fromPunycode(label: string): string | null {
  const delimiter = label.lastIndexOf("-");
  const output = [...label.slice(0, Math.max(delimiter, 0))];
  let [n, i, bias] = [initialN, 0, initialBias];
  for (let at = delimiter > 0 ? delimiter + 1 : 0; at < label.length; i++) {
    const previous = i;
    for (let k = base, weight = 1; ; k += base) {
      const digit = at < label.length ? digits.indexOf(label[at++]) : -1;
      i += digit * weight;
      if (digit < 0 || i > 0x7fffffff) return null;
      if (digit < threshold(k, bias)) break;
      weight *= base - threshold(k, bias);
    }
    const length = output.length + 1;
    bias = adapt(i - previous, length, previous === 0);
    n += Math.floor(i / length);
    i %= length;
    if (n > 0x10ffff) return null;
    output.splice(i, 0, String.fromCodePoint(n));
  }
  return output.join("");
}

function encodeInteger(q: number, bias: number): string {
  let output = "";
  for (let k = base; ; k += base) {
    const t = threshold(k, bias);
    if (q < t) return output + digits[q];
    output += digits[t + ((q - t) % (base - t))];
    q = Math.floor((q - t) / (base - t));
  }
}

function threshold(k: number, bias: number): number {
  return Math.min(Math.max(k - bias, 1), 26);
}

function adapt(delta: number, length: number, first: boolean): number {
  delta = Math.floor(delta / (first ? 700 : 2));
  delta += Math.floor(delta / length);
  let k = 0;
  for (; delta > 455; k += base) delta = Math.floor(delta / (base - 1));
  return k + Math.floor((base * delta) / (delta + 38));
}
