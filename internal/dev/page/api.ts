// The requests that the workbench makes. dev/workbench has the other half.
import type { Fault } from "./draft.ts";
import type { Session } from "./state.ts";

export interface Call {
  scenario: string;
  session: Session;
  tool?: string;
  /** "METHOD PATH" */
  route?: string;
  /** The arguments or the body, as typed. */
  payload: string;
}

export interface Outcome {
  /** A tool's result, or a route's `{status, body, headers}`. */
  result: Record<string, unknown>;
  failed: boolean;
  milliseconds: number;
  /** The same for calls that ran on one instance. */
  world: string;
  /** Whether the input or the result has a key or a password. */
  holdsSecret: boolean;
  /** Why the sandbox refused the arguments. */
  faults: Fault[] | null;
  /** The source of the logs' frames as it ran, by "PACKAGE FILE:LINE". */
  excerpts: Record<string, Excerpt>;
  logs: LogLine[] | null;
  logsLeftOut: number;
  hostCalls: HostCall[] | null;
  hostCallsLeftOut: number;
}

export interface Excerpt {
  path: string;
  /** The number of the first line. */
  first: number;
  lines: string[];
}

export type SecretState = "unset" | "stored" | "given" | "damaged";

export interface LogLine {
  package: string;
  level: string;
  text: string;
  fromHost: boolean;
}

export interface HostCall {
  function: string;
  callee?: string;
  method?: string;
  target?: string;
  body?: string;
  status?: number;
  answer?: string;
  error?: string;
  /** The place of the mock that answered. */
  mock?: string;
  nanoseconds: number;
}

/** What a model sees of the package. Sizes count bytes. */
export interface Listing {
  description: string;
  tools: { name: string; description?: string; inputSchema: unknown; size: number }[];
  prompts: { name: string; description?: string; path: string; text: string; size: number }[];
  resources: { name: string; description?: string; size?: number }[];
  size: number;
}

interface Actions {
  call: [Call, Outcome];
  draft: [{ call: Call; result: unknown; earlier: Call[] }, { name: string; test: string; notes: string[] | null }];
  save: [{ name: string; test: string }, { file: string; line: number }];
  secrets: [Pick<Call, "scenario" | "session">, Record<string, SecretState>];
  reset: [{ scenario: string }, unknown];
}

/** The server may have acted on the request. */
export class NoAnswer extends Error {}

async function request<Answer>(path: string, init?: RequestInit): Promise<Answer> {
  const lost = (): never => {
    throw new NoAnswer("The server does not answer. Is `neuralis dev` still running?");
  };
  const response = await fetch(`/_workbench/${path}`, init).catch(lost);
  const answer = await response.json().catch(lost);
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export function ask<Name extends keyof Actions>(name: Name, input: Actions[Name][0]): Promise<Actions[Name][1]> {
  return request(name, { method: "POST", body: JSON.stringify(input) });
}

export function readListing(features: string[]): Promise<Listing> {
  return request(`model?${new URLSearchParams(features.map((feature) => ["feature", feature]))}`);
}

export function readSource(file: string): Promise<{ path: string; text: string }> {
  return request(`source?${new URLSearchParams({ file })}`);
}
