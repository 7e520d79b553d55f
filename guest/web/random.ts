// The engine seeds Math.random once, so a snapshot would give every instance the same numbers.

const batchLength = 128;

/** Makes a Math.random that draws on the host, a batch at a time. A batch drawn at load is not used afterwards. */
export function createRandom(randomBytes: (length: number) => Uint8Array, isLoading: () => boolean): () => number {
  let batch: Uint32Array = new Uint32Array();
  let used = 0;
  let drawnAtLoad = false;
  return function random(): number {
    if (used === batch.length || (drawnAtLoad && !isLoading())) {
      batch = new Uint32Array(randomBytes(4 * batchLength).buffer);
      used = 0;
      drawnAtLoad = isLoading();
    }
    return ((batch[used++] >>> 11) * 2 ** 32 + batch[used++]) / 2 ** 53;
  };
}
