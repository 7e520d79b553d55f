// Starts `neuralis lsp`. All that the editor shows comes from the server.
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { faultInFlags, findBinary, workingFolder, type Search } from "./find.ts";

let client: LanguageClient | undefined;
/** The last start or stop. Each waits for the one before it, so that two servers never run. */
let turn: Promise<void> = Promise.resolve();

export function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("Neuralis", { log: true });
  const restart = (asked: boolean): Promise<void> =>
    (turn = turn
      .then(stop)
      .then(() => start(context, log, asked))
      .catch((error: Error) => log.error(error)));
  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("neuralis.restart", () => restart(true)),
    vscode.workspace.onDidGrantWorkspaceTrust(() => restart(false)),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("neuralis") && restart(false)),
  );
  return restart(false);
}

export function deactivate(): Promise<void> {
  return turn.then(stop);
}

async function stop(): Promise<void> {
  const running = client;
  client = undefined;
  // dispose rejects if the server has crashed or does not answer; the client ends its process either way.
  await running?.dispose().catch(() => {});
}

async function start(context: vscode.ExtensionContext, log: vscode.LogOutputChannel, asked: boolean): Promise<void> {
  const settings = vscode.workspace.getConfiguration("neuralis");
  const search: Search = {
    setting: settings.get("path", ""),
    folders: (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file").map(({ uri }) => uri.fsPath),
    trusted: vscode.workspace.isTrusted,
    searchPath: process.env.PATH ?? "",
  };
  const { binary, refusals } = await findBinary(search);
  for (const refusal of refusals) log.info(refusal);
  if (!binary) {
    const message = whyNotFound(search, refusals);
    log.warn(message);
    // The extension starts in projects that have nothing to do with Neuralis too, so it says this unasked only once.
    if (asked || search.setting || !context.globalState.get("toldNotFound")) {
      void context.globalState.update("toldNotFound", true);
      warn(message, log);
    }
    return;
  }
  const flags = settings.get<string[]>("arguments", []);
  const fault = flags.length > 0 && (await faultInFlags(binary, flags, search));
  if (fault) {
    log.error(fault);
    warn("The server does not start with the flags in neuralis.arguments. The log says why; correct the setting, or clear it.", log);
    return;
  }
  log.info(`starting ${binary}`);
  client = new LanguageClient(
    "neuralis",
    "Neuralis",
    { command: binary, args: ["lsp", ...flags], options: { cwd: workingFolder(search) } },
    { documentSelector: [{ scheme: "file" }], outputChannel: log },
  );
  await client.start();
}

function warn(message: string, log: vscode.LogOutputChannel): void {
  void vscode.window.showWarningMessage(message, "Show Log").then((choice) => choice && log.show());
}

// A notification makes links of Markdown, so paths, which a workspace may choose, go only to the log.
function whyNotFound({ setting, trusted }: Search, refusals: string[]): string {
  if (setting) return "The setting neuralis.path names no neuralis binary that can be used. Correct it, or clear it.";
  const places = trusted ? "in node_modules or on the PATH" : "on the PATH, and node_modules is searched only in a trusted workspace";
  const others = refusals.length > 0 ? " The log says which programs were passed over." : "";
  return `The neuralis binary is not ${places}. Install it or set neuralis.path, then run "Neuralis: Restart Language Server".${others}`;
}
