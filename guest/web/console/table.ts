import { isObject } from "../convert.ts";
import { inspect } from "./inspect.ts";

/** Draws a row for each entry of data, and a column for each property of those entries. */
export function drawTable(data: object, properties?: readonly string[]): string {
  const entries = data instanceof Map ? [...data] : Object.entries(data instanceof Set ? [...data] : data);
  const values: unknown[] = entries.map(([, value]) => value);
  const names = properties ?? [...new Set(values.filter(isObject).flatMap(Object.keys))];

  const columns = [
    ["(index)", ...entries.map(([key]) => (typeof key === "string" ? key : inspect(key)))],
    ...names.map((name) => [`${name}`, ...values.map((value) => describeCell(value, name))]),
  ];
  if (!values.every(isObject)) columns.push(["Values", ...values.map((value) => (isObject(value) ? "" : inspect(value)))]);

  const widths = columns.map((cells) => cells.reduce((width, cell) => Math.max(width, cell.length), 0));
  const rule = (left: string, middle: string, right: string): string =>
    left + widths.map((width) => "─".repeat(width + 2)).join(middle) + right;
  const [heading, ...rows] = columns[0].map(
    (_, row) => `│ ${columns.map((cells, column) => cells[row].padEnd(widths[column])).join(" │ ")} │`,
  );
  return [rule("┌", "┬", "┐"), heading, rule("├", "┼", "┤"), ...rows, rule("└", "┴", "┘")].join("\n");
}

function describeCell(row: unknown, name: string): string {
  return isObject(row) && Object.hasOwn(row, name) ? inspect(Reflect.get(row, name)) : "";
}
