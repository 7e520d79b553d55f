// `test.each` and `describe.each`.

export type Declare = (name: string, ...rest: unknown[]) => void;

function show(value: unknown): string {
  return Array.isArray(value) || (value instanceof Object && value.toString === Object.prototype.toString) ? toJson(value) : String(value);
}

function toJson(value: unknown): string {
  try {
    return JSON.stringify(value) ?? String(value);
  } catch {
    return String(value); // it holds a cycle or a BigInt
  }
}

/** Fills in a name's placeholders. One that has no value stays as it is written. */
function nameOf(pattern: string, values: unknown[], index: number): string {
  const [row] = values;
  let next = 0;
  return pattern.replace(/%([sdifjop#$%])|\$([\p{L}_][\p{L}\d_]*(?:\.[\p{L}\d_]+)*)/gu, (written, letter?: string, path?: string) => {
    if (path !== undefined) {
      const keys = path.split(".");
      return row instanceof Object && keys[0] in row ? show(keys.reduce<unknown>((value, key) => Object(value)[key], row)) : written;
    }
    if (letter === "%") return "%";
    if (letter === "#" || letter === "$") return String(letter === "#" ? index : index + 1);
    if (next >= values.length) return written;
    return "jop".includes(letter!) ? toJson(values[next++]) : show(values[next++]);
  });
}

export function forEachRow(declare: Declare, rows: unknown[]): Declare {
  if (!Array.isArray(rows) || "raw" in rows) throw new TypeError("each takes an array of rows, such as [[1, 2], [3, 4]]");
  if (rows.length === 0) throw new TypeError("each has no rows, so it would test nothing");
  const table: unknown[][] = rows.every(Array.isArray) ? rows : Array.from(rows, (row) => [row]);
  return (name, ...rest) => {
    const run = rest.pop();
    if (typeof name !== "string" || typeof run !== "function") throw new TypeError("each(rows) takes a name, any options, and then a function");
    // A bound generator keeps its tag, so `declare` still refuses one.
    table.forEach((values, index) => declare(nameOf(name, values, index), ...rest, run.bind(undefined, ...values)));
  };
}
