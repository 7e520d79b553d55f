// Finds our binary. The host's own command line is also named neuralis, so a name alone proves nothing.
import { execFile } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { authorName, binaryFor } from "../../../internal/release/launcher/binary.ts";

export interface Search {
  /** The value of neuralis.path, or "". */
  setting: string;
  folders: string[];
  trusted: boolean;
  /** The value of the PATH variable. */
  searchPath: string;
}

export interface Result {
  binary?: string;
  /** Each program that was passed over, with the reason. */
  refusals: string[];
}

const onWindows = process.platform === "win32";
const probeTimeoutMs = 10_000;

export async function findBinary(search: Search): Promise<Result> {
  const refusals: string[] = [];
  for (const binary of new Set(candidates(search))) {
    const reason = await reasonToRefuse(binary, search);
    if (!reason) return { binary, refusals };
    refusals.push(`${binary} ${reason}`);
  }
  return { refusals };
}

/** A version manager's shim picks its program by the files of the folder that it starts in, so that must be trusted. */
export function workingFolder(search: Search): string {
  return (search.trusted && search.folders[0]) || homedir();
}

function candidates({ setting, folders, trusted, searchPath }: Search): string[] {
  if (setting) {
    return [path.resolve(folders[0] ?? homedir(), setting.replace(/^~(?=[/\\])/, homedir))];
  }
  const pinned = trusted ? folders.flatMap(withAncestors).flatMap(installedIn) : [];
  const pathFolders = searchPath.split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  const named = (name: string): string[] => pathFolders.map((folder) => path.join(folder, onWindows ? `${name}.exe` : name));
  // On Windows a global install is a .cmd file, which needs a shell, with its node_modules beside it.
  const global = onWindows ? pathFolders.flatMap(installedIn) : [];
  return [...pinned, ...global, ...named(authorName), ...named("neuralis")].filter((file) => existsSync(file));
}

function withAncestors(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...withAncestors(parent)];
}

/** Goes past the npm package's launcher to the binary, which needs no Node on the PATH. */
function installedIn(folder: string): string[] {
  const manifest = path.join(folder, "node_modules", authorName, "package.json");
  // pnpm keeps a package's dependencies beside its real folder.
  const binary = existsSync(manifest) && binaryFor(realpathSync(manifest));
  return binary ? [binary] : [];
}

async function reasonToRefuse(file: string, search: Search): Promise<string | undefined> {
  if (!existsSync(file)) return "does not exist";
  const real = realpathSync(file);
  if (!search.trusted && search.folders.some((folder) => liesIn(file, folder) || (existsSync(folder) && liesIn(real, realpathSync(folder))))) {
    return "is in a workspace that is not trusted";
  }
  if (/[/\\]node_modules[/\\]@?neuralis[/\\]/.test(real)) return "is the host's command line";

  try {
    const { stdout } = await probe(file, ["--version"], search);
    if (!/^neuralis version \S+ \(engine /.test(stdout)) return "is another program: its --version names no engine";
  } catch (error) {
    return `did not answer --version: ${(error as Error).message.trim()}`;
  }
  return probe(file, ["lsp", "--help"], search).then(
    () => undefined,
    () => "is a release without a language server",
  );
}

/** Gives what the server says against its flags, if anything. The client would report only a lost connection. */
export function faultInFlags(binary: string, flags: string[], search: Search): Promise<string | undefined> {
  return probe(binary, ["lsp", ...flags], search).then(
    () => undefined,
    (error: Error) => error.message.trim(),
  );
}

/** Runs a program with no input, so that a server ends at once. */
function probe(file: string, args: string[], search: Search): Promise<{ stdout: string }> {
  const running = promisify(execFile)(file, args, { cwd: workingFolder(search), timeout: probeTimeoutMs, killSignal: "SIGKILL", windowsHide: true });
  running.child.stdin?.end();
  return running;
}

function liesIn(file: string, folder: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}
