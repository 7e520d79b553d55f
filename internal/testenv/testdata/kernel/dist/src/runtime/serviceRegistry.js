// A stand-in. As in the host, the check itself is the provider's.
import { join } from "node:path";
import { pathToFileURL } from "node:url";

export const loadPackageValidator = (providerRoot) => import(pathToFileURL(join(providerRoot, "validator.js")).href);
