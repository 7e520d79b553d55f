// Makes a call as the chosen caller, and keeps it in the history.
import { ask } from "./api.ts";
import { currentSession, scenarioFault } from "./caller.ts";
import { textOf } from "./draft.ts";
import { calleeOf, type Endpoint } from "./endpoint.ts";
import { addToHistory, memory, type Entry, type Input } from "./memory.ts";

/** The ids of the endpoints that have a call in progress. */
export const running = new Set<string>();

/** Throws if nothing was called, or no answer came. */
export async function send(endpoint: Endpoint, input: Input): Promise<Entry> {
  if (scenarioFault()) throw new Error(scenarioFault());
  const call = { scenario: memory.scenario, session: currentSession(), payload: textOf(input.payload), ...calleeOf(endpoint, input) };
  const asked = structuredClone({ screen: endpoint.id, input, changes: memory.session, call, writes: endpoint.writes });
  running.add(endpoint.id);
  const entry = { ...asked, outcome: await ask("call", call).finally(() => running.delete(endpoint.id)) };
  addToHistory(entry, endpoint.secret !== undefined);
  return entry;
}
