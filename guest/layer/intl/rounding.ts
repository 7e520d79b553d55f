// Exact decimal numbers, and the digit options that NumberFormat and PluralRules share.

import { choice, integer, type Options } from "./options.ts";

/** The number 0.digits × 10^point. The digits have no zero at either end, so zero has none. */
export interface Decimal {
  negative: boolean;
  digits: string;
  point: number;
}

const modes = ["ceil", "floor", "expand", "trunc", "halfCeil", "halfFloor", "halfExpand", "halfTrunc", "halfEven"] as const;
const increments = [1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000];

export interface Rounding {
  minimumIntegerDigits: number;
  minimumFractionDigits?: number;
  maximumFractionDigits?: number;
  minimumSignificantDigits?: number;
  maximumSignificantDigits?: number;
  roundingIncrement: number;
  roundingMode: (typeof modes)[number];
  roundingPriority: "auto" | "morePrecision" | "lessPrecision";
  trailingZeroDisplay: "auto" | "stripIfInteger";
}

/** A rounded number, with the digits to show. */
export interface Rounded extends Decimal {
  whole: string;
  fraction: string;
}

function decimal(negative: boolean, digits: string, point: number): Decimal {
  const start = digits.search(/[1-9]/);
  if (start < 0) return { negative, digits: "", point: 1 };
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return { negative, digits: digits.slice(start, end), point: point - start };
}

/** Reads a BigInt or a decimal string exactly, and a number by its shortest digits. NaN and the infinities stay numbers. */
export function toDecimal(value: unknown): Decimal | number {
  const primitive = value instanceof Object ? value.valueOf() : value;
  const number = Number(primitive);
  if (typeof primitive !== "bigint" && !Number.isFinite(number)) return number;
  const syntax = /^([+-]?)(\d*)\.?(\d*)(?:e([+-]?\d+))?$/i;
  const exact = number !== 0 && (typeof primitive === "string" || typeof primitive === "bigint") && syntax.exec(String(primitive).trim());
  const [, , whole, fraction, exponent = "0"] = (exact || syntax.exec(String(number))) as string[];
  return decimal(number < 0 || Object.is(number, -0), whole + fraction, whole.length + Number(exponent));
}

export function readRounding(options: Options, leastPlaces: number, mostPlaces: number, compact: boolean): Rounding {
  const rounding: Rounding = {
    minimumIntegerDigits: integer(options, "minimumIntegerDigits", 1, 21) ?? 1,
    roundingIncrement: integer(options, "roundingIncrement", 1, 5000) ?? 1,
    roundingMode: choice(options, "roundingMode", modes) ?? "halfExpand",
    roundingPriority: choice(options, "roundingPriority", ["auto", "morePrecision", "lessPrecision"]) ?? "auto",
    trailingZeroDisplay: choice(options, "trailingZeroDisplay", ["auto", "stripIfInteger"]) ?? "auto",
  };
  const stepped = rounding.roundingIncrement !== 1;
  if (!increments.includes(rounding.roundingIncrement)) throw new RangeError(`roundingIncrement must be one of ${increments.join(", ")}`);
  const both = rounding.roundingPriority !== "auto";
  const significant = both || options.minimumSignificantDigits !== undefined || options.maximumSignificantDigits !== undefined;
  if (significant) {
    rounding.minimumSignificantDigits = integer(options, "minimumSignificantDigits", 1, 21) ?? 1;
    rounding.maximumSignificantDigits = integer(options, "maximumSignificantDigits", rounding.minimumSignificantDigits, 21) ?? 21;
  }
  if (both || !significant) {
    const least = integer(options, "minimumFractionDigits", 0, 100);
    const most = integer(options, "maximumFractionDigits", least ?? 0, 100);
    rounding.minimumFractionDigits = least ?? Math.min(leastPlaces, most ?? leastPlaces);
    rounding.maximumFractionDigits = most ?? Math.max(stepped ? leastPlaces : mostPlaces, least ?? 0);
    if (compact && !both && least === undefined && most === undefined) {
      const twoDigits = { minimumSignificantDigits: 1, maximumSignificantDigits: 2, roundingPriority: "morePrecision" };
      Object.assign(rounding, { minimumFractionDigits: 0, maximumFractionDigits: 0 }, twoDigits);
    }
  }
  if (stepped && rounding.maximumSignificantDigits) throw new TypeError("roundingIncrement cannot be used with significant digits");
  if (stepped && rounding.minimumFractionDigits !== rounding.maximumFractionDigits) {
    throw new RangeError("roundingIncrement needs minimumFractionDigits and maximumFractionDigits to be equal");
  }
  return rounding;
}

function roundsAway(mode: Rounding["roundingMode"], negative: boolean, pastHalf: bigint, odd: boolean): boolean {
  if (mode.startsWith("half") && pastHalf !== 0n) return pastHalf > 0n;
  const direction = mode.replace("half", "").toLowerCase();
  return direction === "even" ? odd : direction === "expand" || direction === (negative ? "floor" : "ceil");
}

function roundToPlaces(number: Decimal, places: number, { roundingIncrement, roundingMode }: Rounding): Decimal {
  const dropped = number.digits.length - number.point - places;
  if (!number.digits || (dropped <= 0 && roundingIncrement === 1)) return number;
  const scaled = BigInt(number.digits + "0".repeat(Math.max(-dropped, 0)));
  const step = BigInt(roundingIncrement + "0".repeat(Math.max(dropped, 0)));
  const rest = scaled % step;
  let steps = scaled / step;
  if (rest !== 0n && roundsAway(roundingMode, number.negative, rest * 2n - step, steps % 2n === 1n)) steps++;
  const digits = String(steps * BigInt(roundingIncrement));
  return decimal(number.negative, digits, digits.length - places);
}

export function round(number: Decimal, rounding: Rounding): Rounded {
  const { maximumFractionDigits: places, maximumSignificantDigits: significant } = rounding;
  let bySignificance = significant !== undefined;
  if (significant !== undefined && places !== undefined) {
    const { point } = roundToPlaces(number, significant - number.point, rounding);
    bySignificance = significant - point >= places === (rounding.roundingPriority === "morePrecision");
  }
  const { negative, digits, point } = roundToPlaces(number, bySignificance ? Number(significant) - number.point : Number(places), rounding);
  const whole = digits.slice(0, Math.max(point, 0)).padEnd(point, "0");
  let fraction = point < 0 ? "0".repeat(-point) + digits : digits.slice(point);
  if (fraction || rounding.trailingZeroDisplay === "auto") {
    fraction = fraction.padEnd(bySignificance ? Number(rounding.minimumSignificantDigits) - point : Number(rounding.minimumFractionDigits), "0");
  }
  return { negative, digits, point, whole: whole.padStart(rounding.minimumIntegerDigits, "0"), fraction };
}

/** Tells whether English uses the singular: for "1", and not for "1.0". */
export function isSingular({ digits, point, fraction }: Rounded): boolean {
  return digits === "1" && point === 1 && !fraction;
}
