/**
 * Reads the constants that a browser module must agree on with the host.
 * @param {Record<string, unknown>} leaf
 * @returns {{ SharedGlobal: string, APIVersion: number }}
 */
export default function ui({ SHARED_MODULE_GLOBAL_KEY: key, UI_MODULE_HOST_API_VERSION: version }) {
  if (typeof key !== "string" || key === "") throw new Error("SHARED_MODULE_GLOBAL_KEY is no string");
  if (!Number.isInteger(version) || version < 1) throw new Error("UI_MODULE_HOST_API_VERSION is no version");
  return { SharedGlobal: key, APIVersion: version };
}
