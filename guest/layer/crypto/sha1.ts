/** SHA-1's block function, with the variable names of FIPS 180-4, section 6.1. */
export function sha1(hash: Int32Array, blocks: DataView): void {
  const w = new Int32Array(80);
  for (let offset = 0; offset < blocks.byteLength; offset += 64) {
    for (let t = 0; t < 16; t++) w[t] = blocks.getInt32(offset + t * 4);
    for (let t = 16; t < 80; t++) {
      const mixed = w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16];
      w[t] = (mixed << 1) | (mixed >>> 31);
    }

    let [a, b, c, d, e] = hash;
    for (let t = 0; t < 80; t++) {
      let sum = ((a << 5) | (a >>> 27)) + e + w[t];
      if (t < 20) sum += ((b & c) ^ (~b & d)) + 0x5a827999;
      else if (t < 40) sum += (b ^ c ^ d) + 0x6ed9eba1;
      else if (t < 60) sum += ((b & c) ^ (b & d) ^ (c & d)) + 0x8f1bbcdc;
      else sum += (b ^ c ^ d) + 0xca62c1d6;
      e = d;
      d = c;
      c = (b << 30) | (b >>> 2);
      b = a;
      a = sum | 0;
    }
    [a, b, c, d, e].forEach((word, index) => (hash[index] += word));
  }
}
