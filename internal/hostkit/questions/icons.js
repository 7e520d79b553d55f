/**
 * Lists every name that the kernel's icon library resolves: its own, its aliases, and the used spellings.
 * @param {Record<string, unknown>} leaf
 * @param {string[]} used
 * @returns {string[]}
 */
export default function icons({ ICON_LIBRARY: rows, ICON_ALIASES: aliases, normalizeIconName: normalize }, used) {
  if (!Array.isArray(rows) || rows.length === 0 || typeof normalize !== "function") {
    throw new Error("it exports no ICON_LIBRARY with normalizeIconName");
  }
  // The rows' keys are not public. The names are the column whose values differ and normalize to themselves.
  const columns = typeof rows[0] === "string" ? [rows] : Object.keys(rows[0]).map((key) => rows.map((row) => row[key]));
  const names = columns.find(
    (column) => new Set(column).size === rows.length && column.every((name) => typeof name === "string" && normalize(name) === name),
  );
  const resolves = (name) => names.includes(normalize(name));
  if (!names || resolves("NoIconHasThisName")) throw new Error("normalizeIconName does not tell the names of ICON_LIBRARY from others");
  const aliasNames = aliases instanceof Map ? [...aliases.keys()] : Object.keys(aliases ?? {});
  return [...new Set([...names, ...aliasNames.filter(resolves), ...used.filter(resolves)])];
}
