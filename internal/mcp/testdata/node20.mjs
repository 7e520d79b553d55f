// The conformance suite imports fs.globSync, which Node 20 lacks and no server scenario calls.
import fs from "node:fs";
import { register } from "node:module";

const moduleOf = (source) => "data:text/javascript," + encodeURIComponent(source);
const completed = moduleOf(`export * from "node:fs"; export const globSync = undefined;`);
if (!fs.globSync) {
  register(moduleOf(`export const resolve = (name, context, next) =>
    next(name === "fs" && context.parentURL.includes("/conformance/") ? ${JSON.stringify(completed)} : name, context);`));
}
