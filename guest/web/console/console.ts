import { isObject } from "../convert.ts";
import { log, now } from "../primitives.ts";
import { describeThrown } from "../thrown.ts";
import { format } from "./format.ts";
import { inspect, type InspectOptions } from "./inspect.ts";
import { drawTable } from "./table.ts";

type Level = Parameters<typeof log>[0];

let write = log;
let indent = "";
const counts = new Map<string, number>();
const startTimes = new Map<string, number>();

/** Passes each message through a filter on its way to the log. */
export function filterConsole(filter: (text: string) => string): void {
  write = (level, text) => log(level, filter(text));
}

function print(level: Level, values: readonly unknown[]): void {
  const text = format(values);
  write(level, indent ? indent + text.replaceAll("\n", `\n${indent}`) : text);
}

function info(...values: unknown[]): void {
  print("info", values);
}

function group(...label: unknown[]): void {
  if (label.length) print("info", label);
  indent += "  ";
}

function timeLog(label: string = "default", ...values: unknown[]): void {
  const start = startTimes.get(String(label));
  if (start === undefined) print("warn", [`No timer is named ${inspect(label)}`]);
  else print("info", ["%s: %sms", label, now() - start, ...values]);
}

function ignore(): void {}

/** https://console.spec.whatwg.org/. Each message goes to the host's log. No method needs its `this`. */
export const console = {
  log: info,
  info,
  dirxml: info,
  debug: (...values: unknown[]): void => print("debug", values),
  warn: (...values: unknown[]): void => print("warn", values),
  error: (...values: unknown[]): void => print("error", values),

  dir(value?: unknown, options?: InspectOptions): void {
    for (const name of ["getters", "maxStringLength", "numericSeparator", "showProxy", "sorted"]) {
      if (Reflect.get(options ?? {}, name)) throw new TypeError(`The option ${name} is not available in console.dir`);
    }
    info(inspect(value, options));
  },

  trace(...values: unknown[]): void {
    print("debug", [`${values.length ? `Trace: ${format(values)}` : "Trace"}\n${describeThrown(new Error()).stack}`]);
  },

  assert(condition?: unknown, ...values: unknown[]): void {
    if (!condition) print("warn", [values.length ? `Assertion failed: ${format(values)}` : "Assertion failed"]);
  },

  table(data?: unknown, properties?: readonly string[]): void {
    try {
      info(isObject(data) ? drawTable(data, properties) : data);
    } catch {
      // A getter threw; a description calls none.
      info(data);
    }
  },

  group,
  groupCollapsed: group,
  groupEnd(): void {
    indent = indent.slice(2);
  },

  count(label: string = "default"): void {
    const name = String(label);
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    info(`${name}: ${count}`);
  },
  countReset(label: string = "default"): void {
    counts.delete(String(label));
  },

  time(label: string = "default"): void {
    startTimes.set(String(label), now());
  },
  timeLog,
  timeEnd(label: string = "default"): void {
    timeLog(label);
    startTimes.delete(String(label));
  },

  // These drive a terminal or a debugger, and the guest has neither.
  clear: ignore,
  profile: ignore,
  profileEnd: ignore,
  timeStamp: ignore,
};
