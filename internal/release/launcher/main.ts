#!/usr/bin/env node
// The command of the npm package: runs this platform's binary, and ends as that ends.
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { authorName, binaryFor, platformPackage } from "./binary.ts";

const passedOn: NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

function fail(message: string): void {
  console.error(`error: ${message}`);
  process.exitCode = 2;
}

function run(binary: string): void {
  // Listening starts first, or an early signal would end this process and leave the binary running.
  for (const signal of passedOn) {
    process.on(signal, () => {
      // On Windows the console tells the binary itself, and kill would end it before it has cleaned up.
      if (process.platform !== "win32") child.kill(signal);
    });
  }
  const child = spawn(binary, process.argv.slice(2), { stdio: "inherit", env: { ...process.env, NEURALIS_LAUNCHER: "npm" } });
  child.on("error", (error) => fail(`cannot run ${binary}: ${error.message}; install ${authorName} again`));
  child.on("exit", (status, signal) => {
    if (signal === null) {
      process.exitCode = status ?? 2;
      return;
    }
    process.exitCode = 128 + constants.signals[signal]; // for a signal that Node ignores, such as SIGPIPE
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  });
}

const binary = binaryFor(__filename);
if (binary) {
  run(binary);
} else {
  fail(
    `${platformPackage}, which holds the binary, is not installed\n` +
      `Install it beside ${authorName}, in the same version. npm leaves it out under --omit=optional, and a node_modules\n` +
      "from another system lacks it. There are binaries for Linux, macOS and Windows, on x64 and arm64.",
  );
}
