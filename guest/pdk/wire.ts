// The guest's half of the wire format. internal/build/abi is the host's, and describes the format.
import type { Shared } from "../layer/shared.d.ts";
import type { CallRouteResult, PdkContext, PdkData, PdkResult, PdkSession, RouteRequest } from "./types.d.ts";

declare const __neuralis: Shared;

export interface ToolCall {
  tool: string;
  args?: Record<string, unknown>;
  session: PdkSession;
}

export interface RouteCall extends RouteRequest {
  file: string;
}

type Done = PdkResult<object, never>;

/** What each host function takes, and what it gives. */
interface HostFunctions {
  data_read: [{ path: string }, ReturnType<PdkData["write"]>];
  data_write: [{ path: string }, ReturnType<PdkData["write"]>];
  data_list: [{ path: string }, ReturnType<PdkData["list"]>];
  call_route: [{ packageId: string; method: string; path: string; body: unknown }, CallRouteResult];
  get_context: [object, Pick<PdkContext, "context">];
  get_config: [object, Pick<PdkContext, "config">];
  write_log: [{ level: string; message: string; data: unknown }, Done];
  emit_event: [object, Done];
  sleep: [{ milliseconds: number }, Done];
}

type Offset = number | bigint;

interface Block {
  offset: Offset;
  readString(): string;
  free(): void;
}

// The part of extism-js's globals that the PDK uses, so that either compiler can build it.
declare const Host: {
  inputString(): string;
  outputString(output: string): boolean;
  getFunctions(): Record<keyof HostFunctions, (request: Offset) => Offset>;
};
declare const Memory: { fromString(text: string): Block; find(offset: Offset): Block };

let hostFunctions: ReturnType<typeof Host.getFunctions> | undefined;

export function readCall<Call>(): Call {
  return JSON.parse(Host.inputString()) as Call;
}

export function writeAnswer(json: string): void {
  Host.outputString(json);
}

/** Writes a failure as the output, since extism-js ignores a rejection. The embedded compiler drops a failed call's output. */
export function writeFailure(thrown: unknown): void {
  let text = "Uncaught value that cannot be printed";
  try {
    if (thrown instanceof Error) text = `${thrown}\n${__neuralis.framesOf(thrown)}`;
    else text = `Uncaught ${typeof thrown === "object" ? JSON.stringify(thrown) : String(thrown)}`;
  } catch {
    // Its getters throw.
  }
  Host.outputString(`!${text.slice(0, 1 << 16)}`.toWellFormed());
}

/** Calls the host. Each way, a message is one line of JSON and then any text. */
export function ask<Name extends keyof HostFunctions>(
  name: Name,
  request: HostFunctions[Name][0],
  text = "",
): { reply: HostFunctions[Name][1]; text: string } {
  hostFunctions ??= Host.getFunctions();
  const sent = Memory.fromString(`${JSON.stringify(request)}\n${text.toWellFormed()}`);
  requireRoom(sent.offset, `the request to ${name}`);
  let offset: Offset;
  try {
    offset = hostFunctions[name](sent.offset);
  } finally {
    sent.free();
  }
  requireRoom(offset, `the reply of ${name}`);
  const message = take(Memory.find(offset));
  const lineEnd = message.indexOf("\n");
  return { reply: JSON.parse(message.slice(0, lineEnd)), text: message.slice(lineEnd + 1) };
}

function take(block: Block): string {
  try {
    return block.readString();
  } finally {
    block.free();
  }
}

/** A host whose arena is full gives the null address rather than an error. */
function requireRoom(offset: Offset, what: string): void {
  if (Number(offset) === 0) throw new RangeError(`the host's arena has no room for ${what}`);
}
