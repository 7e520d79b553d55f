// Compiles the host's utility sheet with Tailwind itself.
import { request } from "./scene.ts";

const LIBRARY = "/_preview/libraries/tailwindcss/";

export async function applyTailwind(classes: string[]): Promise<void> {
  const sheets = await Promise.all([`${LIBRARY}index.css`, "/_preview/stage/page/theme.css"].map(async (address) => (await request(address)).text()));
  const { compile }: typeof import("tailwindcss") = await import(`${LIBRARY}dist/lib.mjs`);
  const compiler = await compile(sheets.join("\n"));
  // The host links this sheet after the modules' own.
  document.head.append(Object.assign(document.createElement("style"), { textContent: compiler.build(classes) }));
}
