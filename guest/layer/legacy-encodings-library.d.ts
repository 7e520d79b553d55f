// What the layer takes from @exodus/bytes, whose own declarations need Node's. tsconfig.json points here.

type Decode = (bytes: Uint8Array, stream: boolean) => string;

export function normalizeEncoding(label: string): string | null;
export function createMultibyteDecoder(name: string, loose: boolean): Decode;
export function createSinglebyteDecoder(name: string, loose: boolean): Decode;
