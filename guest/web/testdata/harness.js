// What the case programs share. Each prints a transcript, which must be the same in Node and in the guest.

/** Prints what action gives for inputs, or the kind of error that it throws. */
export function check(action, ...inputs) {
  try {
    report(action, inputs, action(...inputs));
  } catch (error) {
    report(action, inputs, `throws ${error.name}`);
  }
}

/** The same for an action that returns a promise. */
export async function checkAsync(action, ...inputs) {
  try {
    report(action, inputs, await action(...inputs));
  } catch (error) {
    report(action, inputs, `throws ${error.name}`);
  }
}

function report(action, inputs, answer) {
  console.log(`${action.name} ${show(inputs)} gives ${show(answer)}`);
}

/** Writes JSON in ASCII, so that the encoder under test has no part in it. */
function show(value) {
  const json = JSON.stringify([value], (_, item) => {
    if (item instanceof ArrayBuffer || item instanceof Uint8Array) return `bytes ${new Uint8Array(item).join()}`;
    const beyondJson = item === undefined || typeof item === "bigint" || (typeof item === "number" && !Number.isFinite(item));
    return beyondJson ? `${typeof item} ${item}` : item;
  });
  return json.slice(1, -1).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

let seed = 1;

/** Gives a number from 0 to below limit, from a sequence that is the same on every run. */
export function below(limit) {
  seed = (seed * 48271) % 0x7fffffff;
  return seed % limit;
}

export const pick = (choices) => choices[below(choices.length)];
export const several = (max, make) => Array.from({ length: below(max + 1) }, make);
export const text = (max, pieces) => several(max, () => pick(pieces)).join("");
export const bytes = (length) => Uint8Array.from({ length }, () => below(256));

/** Checks action on count lists of inputs from generate. */
export function checkMany(count, action, generate) {
  for (let round = 0; round < count; round++) check(action, ...generate());
}

/** Characters of each length in UTF-8, and the awkward ones. */
export const characters = ["a", "Z", " ", "\0", "é", "ÿ", "語", "한", "😀", "\ud83d", "\ude00", "\ufeff", "\ufffd"];
