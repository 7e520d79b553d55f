// The stored form of a secret, which docs/secrets.md describes. internal/secret/sealed.go is the sandbox's half.

import { xchacha20poly1305 } from "@noble/ciphers/chacha.js";
import { bytesToHex, hexToBytes } from "@noble/ciphers/utils.js";
import type { PdkData } from "../../pdk/types.d.ts";
import { decodeUtf8, encodeUtf8, randomBytes } from "../../web/primitives.ts";

const version = 1;

/** One secret of one project. */
export interface Slot {
  data: PdkData;
  projectId: string;
  name: string;
}

type Stored = Partial<Record<"keyFile" | "nonce" | "sealed" | "key", string>> & { version?: unknown; deleted?: unknown };

/** No two ids share a folder, even where the file system ignores case. */
function pathOf({ projectId, name }: Slot): string {
  return `secrets/${projectId.replace(/[^a-z0-9-]+/g, (run) => `_${bytesToHex(encodeUtf8(run))}_`)}/${name}.json`;
}

const keyPathOf = (id: string): string => `secret-keys/${id}.json`;

/** The tag covers the path, so a file that is copied to another project or name does not open. */
const cipherFor = (path: string, key: Uint8Array, nonce: Uint8Array): ReturnType<typeof xchacha20poly1305> =>
  xchacha20poly1305(key, nonce, encodeUtf8(path));

function unreadable({ name }: Slot, reason: string): Error {
  return new Error(`the secret ${name} cannot be read: ${reason}. Restore the file, or set the value again with PUT secrets/${name}`);
}

function readFile(slot: Slot, path: string): Stored | undefined {
  const file = slot.data.read(path);
  if (!file.ok && file.error === "not_found") return undefined;
  if (!file.ok) throw unreadable(slot, `reading ${path} gave ${file.error}`);
  let stored: Stored | undefined;
  try {
    stored = JSON.parse(file.content.trim()) as Stored; // trim drops a byte order mark
  } catch {
    // The parser's message would quote the file.
  }
  if (typeof stored?.version === "number" && stored.version > version) {
    throw new Error(`the secret ${slot.name} is stored in version ${stored.version} of the format; build the package with a later neuralis`);
  }
  if (stored?.version !== version) throw unreadable(slot, `${path} is damaged`);
  return stored;
}

function writeFile(slot: Slot, path: string, members: Stored): void {
  const written = slot.data.write(path, `${JSON.stringify({ version, ...members })}\n`);
  if (!written.ok) throw new Error(`the secret ${slot.name} was not changed: writing ${path} gave ${written.error}`);
}

/** Returns undefined if the project has no value. */
export function load(slot: Slot): string | undefined {
  const path = pathOf(slot);
  const stored = readFile(slot, path);
  if (!stored || stored.deleted === true) return undefined;
  if (typeof stored.keyFile !== "string" || !/^[0-9a-f]{32}$/.test(stored.keyFile)) throw unreadable(slot, `${path} is damaged`);
  const keyPath = keyPathOf(stored.keyFile);
  const keyFile = readFile(slot, keyPath);
  if (!keyFile) throw unreadable(slot, `its key, ${keyPath}, is missing`);
  try {
    return decodeUtf8(cipherFor(path, hexToBytes(keyFile.key ?? ""), hexToBytes(stored.nonce ?? "")).decrypt(hexToBytes(stored.sealed ?? "")));
  } catch {
    throw unreadable(slot, `${path} or ${keyPath} is damaged, or belongs to another secret or project`);
  }
}

/** Each value gets a key file of its own, written first and never changed. So neither a second writer nor a crash can part a value from its key. */
export function save(slot: Slot, value: string): void {
  const path = pathOf(slot);
  const [keyFile, key, nonce] = [bytesToHex(randomBytes(16)), randomBytes(32), randomBytes(24)];
  writeFile(slot, keyPathOf(keyFile), { key: bytesToHex(key) });
  writeFile(slot, path, { keyFile, nonce: bytesToHex(nonce), sealed: bytesToHex(cipherFor(path, key, nonce).encrypt(encodeUtf8(value))) });
}

/** ctx.data cannot delete a file. */
export function erase(slot: Slot): void {
  writeFile(slot, pathOf(slot), { deleted: true });
}
