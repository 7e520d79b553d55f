// The one state of an input, from which its fields, its JSON and the request all come.

/**
 * A value as it was typed. A string is JSON text, or text that fails to be, so nothing typed is lost and numbers keep their digits.
 * An array or an object is split into its parts only once a field within it is edited.
 */
export type Draft = string | Draft[] | { members: [string, Draft][] };

/** The keys and indexes that lead to a part. */
export type Path = (string | number)[];

export interface Fault {
  /** A JSON pointer, or the name of a route's parameter. */
  pointer: string;
  message: string;
}

export const NO_VALUE = "needs a value";

const STRING_OR_PUNCTUATION = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{},:]/g;

export function pointerOf(path: Path): string {
  return path.map((token) => `/${String(token).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

/** Returns why a text is not JSON, or "". */
export function syntaxError(text: string): string {
  try {
    JSON.parse(text);
    return "";
  } catch (cause) {
    return (cause as Error).message;
  }
}

/** Returns the texts between the outermost commas and colons, if the text is JSON that starts with the bracket. */
function split(text: string, bracket: "[" | "{"): string[] | undefined {
  if (!text.trimStart().startsWith(bracket) || syntaxError(text)) return undefined;
  const parts: string[] = [];
  let [depth, start] = [0, text.indexOf(bracket) + 1];
  for (const { 0: token, index } of text.matchAll(STRING_OR_PUNCTUATION)) {
    if (depth === 1 && ",:]}".includes(token)) {
      parts.push(dedent(text.slice(start, index).trim()));
      start = index + 1;
    }
    depth += Number("[{".includes(token)) - Number("]}".includes(token));
  }
  return parts.filter(Boolean);
}

function dedent(text: string): string {
  const margin = /\n[ \t]*(?=.*$)/.exec(text)?.[0];
  return margin ? text.replaceAll(margin, "\n") : text;
}

/** Returns undefined if the draft is no array. */
export function itemsOf(draft: Draft): Draft[] | undefined {
  if (typeof draft === "string") return split(draft, "[");
  return Array.isArray(draft) ? draft : undefined;
}

/** Returns undefined if the draft is no object. */
export function membersOf(draft: Draft): Map<string, Draft> | undefined {
  if (typeof draft !== "string") return Array.isArray(draft) ? undefined : new Map(draft.members);
  const parts = split(draft, "{");
  return parts && new Map(parts.flatMap((key, index) => (index % 2 ? [] : [[JSON.parse(key), parts[index + 1]]])));
}

/** Returns a draft in which one part is replaced. Undefined removes the part. */
export function withPart(draft: Draft | undefined, [step, ...rest]: Path, part: Draft | undefined): Draft | undefined {
  if (step === undefined) return part;
  if (typeof step === "number") {
    const items = itemsOf(draft ?? []) ?? [];
    const item = withPart(items[step], rest, part);
    return item === undefined ? items.toSpliced(step, 1) : items.toSpliced(step, 1, item);
  }
  const members = membersOf(draft ?? "") ?? new Map<string, Draft>();
  const member = withPart(members.get(step), rest, part);
  if (member === undefined) members.delete(step);
  else members.set(step, member);
  return { members: [...members] };
}

/** Returns the text that is shown as JSON, and sent. */
export function textOf(draft: Draft): string {
  if (typeof draft === "string") return draft;
  const [brackets, parts] = Array.isArray(draft) ? ["[]", draft.map(textOf)] : ["{}", draft.members.map(([key, member]) => `${JSON.stringify(key)}: ${textOf(member)}`)];
  return parts.length === 0 ? brackets : `${brackets[0]}\n  ${parts.join(",\n").replaceAll("\n", "\n  ")}\n${brackets[1]}`;
}

/** Finds the parts that cannot be sent. Each is read alone, since `1, "a": 2` in a field would pass within the whole. */
export function unreadable(draft: Draft, path: Path = []): Fault[] {
  if (typeof draft !== "string") {
    const parts: [string | number, Draft][] = Array.isArray(draft) ? [...draft.entries()] : draft.members;
    return parts.flatMap(([step, part]) => unreadable(part, [...path, step]));
  }
  const pointer = pointerOf(path);
  if (draft.trim() === "") return pointer ? [{ pointer, message: NO_VALUE }] : [];
  const error = syntaxError(draft);
  if (!error) return [];
  return [{ pointer, message: pointer && /^\s*[-+.\d]/.test(draft) ? "is not a number such as 12, -3 or 0.5" : `is not JSON: ${error}` }];
}
