// Reads a date from text as Node does. The engine's own reader takes "0000-00-00" and "Feb 32" for dates, and refuses some that Node reads.

const { UTC } = Date;

const isoDate = /^(\d{4}|\+\d{6}|-(?!0{6})\d{6})(?!\d)(?:-(0[1-9]|1[0-2])(?!\d)(?:-(0[1-9]|[12]\d|3[01])(?!\d))?)?/;
const isoTime = /^t(\d\d):(\d\d)(?::(\d\d)(?:\.(\d+))?)?(?:z|([+-])([01]\d|2[0-3]):?([0-5]\d))?$/;
/** A number, a word, or one other character. */
const pieces = /\d+|[^\0-@\s]+|[^]/g;

const months = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const zoneHours = new Map(Object.entries({ z: 0, ut: 0, utc: 0, gmt: 0, edt: -4, est: -5, cdt: -5, cst: -6, mdt: -6, mst: -7, pdt: -7, pst: -8 }));

interface Fields {
  /** The numbers of the day, in the order of the text. */
  day: number[];
  month?: number;
  /** Hours, minutes, seconds and milliseconds, as far as they are known. */
  clock: number[];
  /** 0 after "am", and 12 after "pm". */
  half?: number;
  zone?: { sign: number; hours: number; minutes?: number };
}

const isNumber = (piece: string = ""): boolean => piece >= "0" && piece < ":";
const isWord = (piece: string = ""): boolean => piece >= "A" && piece.trim() !== "";
const isSign = (piece?: string): boolean => piece === "+" || piece === "-";
const isDay = (value: number): boolean => value >= 1 && value <= 31;
/** Node keeps nine digits of a number. */
const valueOf = (digits: string): number => Number(digits.length > 9 ? digits.replace(/^0+/, "").slice(0, 9) : digits);
const millisecondsOf = (digits: string): number => Math.floor((valueOf(digits) * 1000) / 10 ** Math.min(digits.length, 9));

/** Returns the milliseconds since 1970, or NaN. A time with no zone is in UTC, which is the sandbox's own. */
export function parseDate(given: string): number {
  const text = given.split("\0", 1)[0].toLowerCase();
  const date = isoDate.exec(text);
  const fields: Fields = { day: date ? date.slice(1).filter(Boolean).map(Number) : [], clock: [] };
  let rest = text.slice(date?.[0].length);
  if (date && (rest === "" || /^t(?![^\0-@\s])/.test(rest))) return rest === "" || readIsoTime(rest, fields) ? timeOf(fields, true) : NaN;
  // Node drops the dash after a year or a month, and a year that is minus zero.
  if (!date) rest = rest.replace(/^-0{6}(?!\d)/, "-");
  else if (!date[3]) rest = rest.replace(/^-/, "");
  return readWords(withoutComments(rest.match(pieces) ?? []), fields) ? timeOf(fields, false) : NaN;
}

function readIsoTime(text: string, fields: Fields): boolean {
  const time = isoTime.exec(text);
  if (!time) return false;
  const [, hour, minute, second = "0", fraction = "0", sign, hours, minutes] = time;
  fields.clock = [Number(hour), Number(minute), Number(second), millisecondsOf(fraction)];
  if (sign) fields.zone = { sign: sign === "-" ? -1 : 1, hours: Number(hours), minutes: Number(minutes) };
  return hour !== "24" || Number(fraction) === 0;
}

/** Leaves only the opening bracket of what is in brackets. */
function withoutComments(all: string[]): string[] {
  let depth = 0;
  return all.filter((piece) => {
    const isOutside = depth === 0;
    if (piece === "(") depth++;
    else if (piece === ")" && depth > 0) depth--;
    return isOutside;
  });
}

/** Reads the forms that no standard has, such as "7 March 2024 9:30 pm". Returns false if the text is no date. */
function readWords(words: string[], fields: Fields): boolean {
  const { day, clock } = fields;
  let at = 0;
  const skip = (piece: string): boolean => words[at] === piece && ++at > 0;
  const endClock = (value: number): void => {
    for (clock.push(value); clock.length < 4; ) clock.push(0);
  };

  function readNumber(value: number): boolean {
    const fitsClock = clock.length > 0 && clock.length < 4 && value < (clock.length === 3 ? 1000 : 60);
    if (skip(":")) {
      if (skip(":")) return clock.push(value, 0) === 2;
      skip(".");
      return clock.push(value) <= 4;
    }
    if (skip(".") && fitsClock) {
      if (!isNumber(words[at])) return false;
      if (clock.push(value) < 4) endClock(millisecondsOf(words[at]));
      at++;
    } else if (fields.zone && fields.zone.minutes === undefined && value < 60) {
      fields.zone.minutes = value;
    } else if (fitsClock) {
      endClock(value);
      return at === words.length || words[at].trim() === "" || words[at] === "z" || isSign(words[at]);
    } else {
      skip("-");
      return day.push(value) <= 3;
    }
    return true;
  }

  function readWord(word: string, afterNumber: boolean): boolean {
    const month = months.indexOf(word.slice(0, 3)) + 1;
    const hours = zoneHours.get(word);
    if ((word === "am" || word === "pm") && clock.length > 0) {
      fields.half = word === "pm" ? 12 : 0;
    } else if (month > 0) {
      fields.month = month;
      skip("-");
    } else if (hours !== undefined && afterNumber) {
      fields.zone = { sign: -1, hours: -hours, minutes: 0 };
    } else {
      return !afterNumber && !isNumber(words[at]); // such as the day of the week
    }
    return true;
  }

  function readOffset(sign: number): boolean {
    const digits = isNumber(words[at]) ? words[at++] : "";
    const value = valueOf(digits);
    if (words[at] === ":") fields.zone = { sign, hours: value };
    else if (digits.length <= 2) fields.zone = { sign, hours: value, minutes: 0 };
    else fields.zone = { sign, hours: Math.floor(value / 100), minutes: value % 100 };
    return words[at] === ":" || (digits !== "" && digits.length <= 4);
  }

  for (let afterNumber = day.length > 0; at < words.length; ) {
    const word = words[at++];
    const isOffset = isSign(word) && (clock.length > 0 || (fields.zone?.hours === 0 && fields.zone.minutes === 0));
    if (isNumber(word) || isOffset) {
      afterNumber = true;
      if (!(isOffset ? readOffset(word === "-" ? -1 : 1) : readNumber(valueOf(word)))) return false;
    } else if (isWord(word) ? !readWord(word, afterNumber) : afterNumber && (isSign(word) || word === ")")) {
      return false;
    }
  }
  return true;
}

function timeOf({ day: numbers, month: namedMonth, clock, half, zone }: Fields, isIso: boolean): number {
  const [first, second = 1, third = 1] = numbers;
  const startsWithYear = isIso || !isDay(first);
  let [year, month, day] = startsWithYear ? [first, second, third] : [third, first, second];
  if (namedMonth) [year, month, day] = startsWithYear ? [first, namedMonth, second] : [second, namedMonth, first];
  if (!isIso && year >= 0 && year < 100) year += year < 50 ? 2000 : 1900;

  const [givenHour = 0, minute = 0, seconds = 0, milliseconds = 0] = clock;
  const hour = half === undefined ? givenHour : (givenHour % 12) + half;
  const isClock = hour === 24 ? minute + seconds + milliseconds === 0 : hour < 24 && minute < 60 && seconds < 60 && milliseconds < 1000;
  if (numbers.length === 0 || month < 1 || month > 12 || !isDay(day) || !isClock || (half !== undefined && givenHour > 12)) return NaN;

  const offset = zone ? zone.sign * (zone.hours * 60 + (zone.minutes ?? 0)) : 0;
  // Date.UTC would take a year below 100 to be in the 1900s.
  const isEarly = year >= 0 && year < 100;
  return UTC(isEarly ? year + 100 : year, month - 1 - (isEarly ? 1200 : 0), day, hour, minute - offset, seconds, milliseconds);
}
