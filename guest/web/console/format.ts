import { isObject } from "../convert.ts";
import { inspect } from "./inspect.ts";

/** Makes one message of a console method's arguments. A leading string may hold %s, %d and the like. */
export function format(values: readonly unknown[]): string {
  const [template, ...rest] = values;
  if (typeof template !== "string" || rest.length === 0) return values.map(plain).join(" ");
  const filled = template.replace(/%[%sdifjoOc]/g, (specifier) => {
    if (specifier === "%%") return "%";
    return rest.length ? substitute(specifier, rest.shift()) : specifier;
  });
  return [filled, ...rest.map(plain)].join(" ");
}

/** Describes value, leaving a string as it is. */
export function plain(value: unknown): string {
  return typeof value === "string" ? value : inspect(value);
}

function substitute(specifier: string, value: unknown): string {
  try {
    switch (specifier) {
      case "%s":
        return hasOwnText(value) ? String(value) : plain(value);
      case "%d":
        return inspect(typeof value === "bigint" ? value : Number(typeof value === "symbol" ? NaN : value));
      case "%i":
        return inspect(typeof value === "bigint" ? value : parseInt(String(value)));
      case "%f":
        return inspect(parseFloat(String(value)));
      case "%j":
        return String(JSON.stringify(value));
      case "%c":
        return "";
    }
  } catch {
    // A value that refuses the conversion is described instead.
  }
  return inspect(value);
}

/** Tells whether value has a toString that says more than a description would. */
function hasOwnText(value: unknown): boolean {
  return isObject(value) && [Object, Array, Date, Error, Function].every((type) => value.toString !== type.prototype.toString);
}
