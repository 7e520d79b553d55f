// What the tab remembers across a reload: the caller, unsent input and the history.
import type { Call, Outcome } from "./api.ts";
import type { Draft } from "./draft.ts";
import type { Session } from "./state.ts";

const MAX_HISTORY = 50;
// In characters of JSON. A browser stores about 5 million for a site.
const MAX_STORED_HISTORY = 3_000_000;
const MAX_STORED_ITEM = 500_000;
const DUMMY_BODY = '{"value": "dummy-secret"}';
const NOT_KEPT = "Not kept after a reload.";

/** What has been typed for one tool or route. */
export interface Input {
  payload: Draft;
  parameters: Record<string, string>;
  query: string;
}

export interface Entry {
  /** The id of the screen that made the call. */
  screen: string;
  input: Input;
  /** What the author had changed of the scenario's session. */
  changes: Partial<Session>;
  call: Call;
  outcome: Outcome;
  /** Whether the call may have changed data. */
  writes: boolean;
  /** Whether the outcome was too large to keep through a reload. */
  isCut?: boolean;
}

interface Memory {
  /** The server's --scenario, for which the scenario "" stands. */
  startedWith: string;
  scenario: string;
  /** What the author has changed of the scenario's session. */
  session: Partial<Session>;
  inputs: Record<string, Input>;
  /** Newest first. */
  history: Entry[];
}

export const memory: Memory = { startedWith: "", scenario: "", session: {}, inputs: {}, history: [] };
/** By screen, the entry that the author has opened or last made, or why the last call was not made. */
export const shown = new Map<string, Entry | Error>();
const screensWithSecrets = new Set<string>();

const keyOf = (packageId: string, name: string): string => `neuralis-workbench-2:${name}:${packageId}`;
const lengthOf = (value: unknown): number => JSON.stringify(value).length;

export function recall(packageId: string): void {
  for (const name of ["caller", "inputs", "history"]) Object.assign(memory, JSON.parse(sessionStorage.getItem(keyOf(packageId, name)) ?? "{}"));
}

/** Leaves out all that holds a secret, since a browser may write its storage to disk. */
export function store(packageId: string): void {
  const { startedWith, scenario, session } = memory;
  const inputs = Object.entries(memory.inputs).filter(([screen, input]) => !screensWithSecrets.has(screen) && lengthOf(input) <= MAX_STORED_ITEM);
  const history = fitted(memory.history.filter(({ outcome }) => !outcome.holdsSecret).map(withoutHostTexts));
  // Each part is stored alone and the caller first, so that a full storage never costs the chosen scenario.
  const parts = Object.entries({ caller: { startedWith, scenario, session }, inputs: { inputs: Object.fromEntries(inputs) }, history: { history } });
  for (const [name] of parts) sessionStorage.removeItem(keyOf(packageId, name));
  for (const [name, value] of parts) sessionStorage.setItem(keyOf(packageId, name), JSON.stringify(value));
}

/** A call that is too large loses its outcome, or if its input is too large, its place. The others stay whole. */
function fitted(history: Entry[]): Entry[] {
  let room = MAX_STORED_HISTORY;
  return history.flatMap((entry) => {
    const emptied = { result: { status: entry.outcome.result.status }, logs: null, hostCalls: null, excerpts: {} };
    const forms = [entry, { ...entry, isCut: true, outcome: { ...entry.outcome, ...emptied } }];
    const kept = forms.find((form) => lengthOf(form) <= Math.min(room, MAX_STORED_ITEM));
    room -= kept ? lengthOf(kept) : 0;
    return kept ?? [];
  });
}

/** Follows a restart of the server with another --scenario. What was chosen or called under the old one keeps it, by name. */
export function followStart(startedWith: string): void {
  if (startedWith === memory.startedWith) return;
  for (const { call } of memory.history) call.scenario ||= memory.startedWith;
  if (startedWith) Object.assign(memory, { scenario: "", session: {} });
  else memory.scenario ||= memory.startedWith;
  memory.startedWith = startedWith;
}

/** The texts and queries of host calls may hold private data that the author never typed. */
function withoutHostTexts(entry: Entry): Entry {
  const hostCalls = entry.outcome.hostCalls?.map((call) => ({
    ...call,
    target: call.target?.split("?")[0],
    body: call.body && NOT_KEPT,
    answer: call.answer && NOT_KEPT,
    error: call.error && NOT_KEPT,
  }));
  return { ...entry, outcome: { ...entry.outcome, hostCalls: hostCalls ?? null } };
}

/** A call that sets a secret is kept with a dummy, for a drafted test that needs a value. */
export function addToHistory(entry: Entry, setsSecret: boolean): void {
  if (setsSecret && entry.call.payload) entry.input.payload = entry.call.payload = DUMMY_BODY;
  if (entry.outcome.holdsSecret) screensWithSecrets.add(entry.screen);
  memory.history = [entry, ...memory.history].slice(0, MAX_HISTORY);
}

export function clearHistory(): void {
  memory.history = [];
  shown.clear();
}

/** Returns the calls, oldest first, that may have made the data which an entry's call found. */
export function earlierWrites(entry: Entry): Call[] {
  const { scenario } = entry.call;
  // Without a scenario, data outlasts the instance.
  const sharesData = ({ call, outcome }: Entry): boolean => call.scenario === scenario && (scenario === "" || outcome.world === entry.outcome.world);
  const earlier = memory.history.slice(memory.history.indexOf(entry) + 1);
  return earlier.filter((other) => other.writes && !other.outcome.failed && sharesData(other)).map(({ call }) => call).reverse();
}
