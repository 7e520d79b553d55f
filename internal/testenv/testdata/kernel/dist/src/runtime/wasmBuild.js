// The stand-in's builder follows the specification's pipeline, and is as naive as that allows:
// it reads routes with regular expressions, and resolves no dependency's "main".
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const pluginInterface = `declare module "main" {
  export function handleTool(): I32;
  export function handleRoute(): I32;
}
declare module "extism:host" {
  interface user {
    standin_ask(request: I64): I64;
  }
}
`;

function handlersIn(root, folder) {
  if (!existsSync(join(root, folder))) return [];
  return readdirSync(join(root, folder)).filter((name) => /^[^_].*\.ts$/.test(name)).sort().map((name) => `${folder}/${name}`);
}

const hasLifecycle = (root) => existsSync(join(root, "src/lifecycle.ts"));

export const hasSourceCode = (root) => hasLifecycle(root) || handlersIn(root, "src/tools").length + handlersIn(root, "src/routes").length > 0;

export const hasWasmToolchain = () => spawnSync("extism-js", ["--version"]).status === 0;

function readRoute(root, file) {
  const text = readFileSync(join(root, file), "utf8");
  const literal = (name) => text.match(new RegExp(`export const ${name} = ["']([^"']*)["']`))?.[1];
  const verbs = [...text.matchAll(/export (?:async )?function (GET|POST|PUT|PATCH|DELETE)\b/g)].map((match) => match[1]);
  return { path: literal("pattern"), gate: literal("feature") ?? null, verbs };
}

function entryFor(root, tools, routes) {
  const quote = JSON.stringify;
  return [
    `import { dispatcher } from "@neuralis/package-system/pdk-guest";`,
    hasLifecycle(root) ? `import { init } from "./src/lifecycle.ts";` : "const init = () => undefined;",
    ...tools.map((file, i) => `import tool${i} from ${quote(`./${file}`)};`),
    ...routes.map((file, i) => `import * as route${i} from ${quote(`./${file}`)};`),
    `const tools = { ${tools.map((file, i) => `${quote(basename(file, ".ts"))}: tool${i}`)} };`,
    `export const { handleTool, handleRoute } = dispatcher(init, tools, [${routes.map((_, i) => `route${i}`)}]);`,
  ].join("\n");
}

export async function buildWasmPackage(root, { pdkGuestPath = fileURLToPath(new URL("pdk/index.js", import.meta.url)) } = {}) {
  if (!hasSourceCode(root)) throw new Error("no buildable source");
  if (!hasWasmToolchain()) throw new Error("extism-js is not on the PATH");
  const routes = handlersIn(root, "src/routes");
  const dist = join(root, "dist");
  mkdirSync(dist, { recursive: true });
  await build({
    stdin: { contents: entryFor(root, handlersIn(root, "src/tools"), routes), resolveDir: root },
    absWorkingDir: root,
    outfile: join(dist, "index.js"),
    alias: { "@neuralis/package-system/pdk-guest": pdkGuestPath },
    bundle: true,
    format: "cjs",
    target: "es2020",
    platform: "neutral",
    logLevel: "silent",
  });
  writeFileSync(join(dist, "plugin-interface.d.ts"), pluginInterface);
  execFileSync("extism-js", ["index.js", "-i", "plugin-interface.d.ts", "-o", "package.wasm"], { cwd: dist, timeout: 30_000 });
  writeFileSync(join(dist, "routes.json"), JSON.stringify({ table: routes.map((file) => readRoute(root, file)) }));
  return join(dist, "package.wasm");
}
