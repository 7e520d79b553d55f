// The constants of SHA-2 (FIPS 180-4), computed on first use to keep them out of the module.

const rootsByDegree: Int32Array[] = [];

/**
 * Gives the first 64 bits after the point of the square or cube roots of the first 80 primes,
 * each as a high and a low word. All of SHA-2's constants are cut from these.
 */
export function primeRoots(degree: 2 | 3): Int32Array {
  return (rootsByDegree[degree] ??= Int32Array.from(
    firstPrimes(80).flatMap((prime) => {
      const root = scaledRoot(prime, degree);
      return [root >> 32n, root].map((word) => Number(word & 0xffffffffn));
    }),
  ));
}

function firstPrimes(count: number): number[] {
  const primes: number[] = [];
  for (let candidate = 2; primes.length < count; candidate++) {
    if (primes.every((prime) => candidate % prime !== 0)) primes.push(candidate);
  }
  return primes;
}

/** Gives the root of value times 2^64, rounded down, by Newton's method from above. */
function scaledRoot(value: number, degree: number): bigint {
  const n = BigInt(degree);
  const target = BigInt(value) << (64n * n);
  let root = BigInt(Math.ceil(value ** (1 / degree) * 2 ** 32) + 1) << 32n;
  while (root ** n > target) root = ((n - 1n) * root + target / root ** (n - 1n)) / n;
  return root;
}
