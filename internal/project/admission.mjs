// Asks the host's admission check about one package, and writes the verdict to a file: the host's code may print.
import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [registry, provider, packageRoot, verdictFile] = process.argv.slice(2);
const { loadPackageValidator } = await import(pathToFileURL(registry).href);
const validator = await loadPackageValidator(provider);
writeFileSync(verdictFile, JSON.stringify(await validator.validate(packageRoot)));
// The provider may have left a timer or a watcher open.
process.exit(0);
