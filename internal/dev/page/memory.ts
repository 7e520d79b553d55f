// What the tab remembers across a reload: the caller, unsent input and the history.
import type { Call, Outcome } from "./api.ts";
import type { Session } from "./state.ts";

const MAX_HISTORY = 50;
const DUMMY_BODY = '{"value": "dummy-secret"}';
const NOT_KEPT = "Not kept after a reload.";

/** What has been typed for one tool or route. */
export interface Input {
  payload: string;
  parameters: Record<string, string>;
  query: string;
}

export interface Entry {
  /** The id of the screen that made the call. */
  screen: string;
  input: Input;
  call: Call;
  outcome: Outcome;
  /** Whether the call may have changed data. */
  writes: boolean;
}

interface Memory {
  scenario: string;
  /** What the author has changed of the scenario's session. */
  session: Partial<Session>;
  inputs: Record<string, Input>;
  /** Newest first. */
  history: Entry[];
}

export const memory: Memory = { scenario: "", session: {}, inputs: {}, history: [] };
const screensWithSecrets = new Set<string>();

/** The body for a secret's route is private, even if it is malformed or was never sent. */
const setsSecret = (screen: string): boolean => /^route\/PUT\/\/?secrets\/[A-Z0-9_]+$/.test(screen);

/** Loads the package's memory, and stores it when the page is left. */
export function recall(packageId: string): void {
  const key = `neuralis-workbench-1:${packageId}`;
  Object.assign(memory, JSON.parse(sessionStorage.getItem(key) ?? "{}"));
  addEventListener("pagehide", () => {
    // A browser may write its storage to disk.
    const history = memory.history.filter(({ outcome }) => !outcome.holdsSecret).map(withoutHostTexts);
    const inputs = Object.fromEntries(Object.entries(memory.inputs).filter(([screen]) => !screensWithSecrets.has(screen) && !setsSecret(screen)));
    for (let kept = history.length; kept >= 0; kept--) {
      try {
        return sessionStorage.setItem(key, JSON.stringify({ ...memory, inputs, history: history.slice(0, kept) }));
      } catch {
        // The storage is full: try again without the oldest call.
      }
    }
  });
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

export function addToHistory(entry: Entry): void {
  if (setsSecret(entry.screen)) entry.input.payload = entry.call.payload = DUMMY_BODY;
  if (entry.outcome.holdsSecret) screensWithSecrets.add(entry.screen);
  memory.history = [entry, ...memory.history].slice(0, MAX_HISTORY);
}

/** Returns the calls, oldest first, that may have made the data which an entry's call found. */
export function earlierWrites(entry: Entry): Call[] {
  const { scenario } = entry.call;
  // Without a scenario, data outlasts the instance.
  const sharesData = ({ call, outcome }: Entry): boolean => call.scenario === scenario && (scenario === "" || outcome.world === entry.outcome.world);
  const earlier = memory.history.slice(memory.history.indexOf(entry) + 1);
  return earlier.filter((other) => other.writes && !other.outcome.failed && sharesData(other)).map(({ call }) => call).reverse();
}
