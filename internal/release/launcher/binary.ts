import { createRequire } from "node:module";

export const authorName = "neuralis-author";

/** The npm package that holds this machine's binary. */
export const platformPackage = `@${authorName}/${process.platform}-${process.arch}`;

/** Returns the binary that a file of the launcher's package depends on, or undefined if it is not installed. */
export function binaryFor(launcherFile: string): string | undefined {
  try {
    return createRequire(launcherFile).resolve(`${platformPackage}/bin/${authorName}${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    return undefined;
  }
}
