// The dispatcher of a test file's module. internal/testrun/file.go is its other half.
import "./local.ts";
import type { Shared } from "../layer/shared.d.ts";
import { describeCauses } from "./causes.ts";
import { createContext } from "./context.ts";
import { type DeclaredTest, endDeclarations, tests } from "./test-registry.ts";
import type { PdkSession } from "./types.d.ts";
import { ask, readCall, writeAnswer } from "./wire.ts";

declare const __neuralis: Shared;

/** Without an index, it asks for the list of tests. */
interface Order {
  index?: number;
  session: PdkSession;
}

interface Answer {
  value?: unknown;
  /** Why the handler gave no valid result. */
  crash?: string;
  error?: string;
}

interface Failure {
  message: string;
  stack: string;
  causes?: string;
  expected?: string;
  actual?: string;
}

const longestText = 1 << 16;
/** Ends a poll that sets a new timer each time. */
const mostLateTimers = 100;
const mostUnfinished = 10;

// A failure deep within a library must still have the author's line in its stack.
Object.assign(Error, { stackTraceLimit: 60 });

let session: PdkSession | undefined;
const unnoticedCrashes = new Set<Error>();
/** An error for each `expect` that has not come to its verdict. */
export const unfinishedAssertions = new Set<Error>();

function requireTest(caller: string): PdkSession {
  if (!session) throw new Error(`${caller} cannot be used while the file loads; use it in a test or in beforeEach`);
  return session;
}

export const ctx = createContext(() => ({ ...requireTest("ctx") }));

/** Asks the program that runs the tests. */
export function askRunner(caller: string, question: object): unknown {
  requireTest(caller);
  const { reply } = ask("call_route", { packageId: "neuralis:test", method: "", path: "", body: { ask: caller, ...question } });
  const answer = (reply.ok ? reply.body : { error: `the runner cannot read the call (${reply.error})` }) as Answer;
  if (answer.error) throw new Error(`${caller}: ${answer.error}`);
  if (answer.crash !== undefined) watchVerdict(answer.value as Record<string, unknown>, caller === "callTool" ? "isError" : "status", answer.crash);
  return answer.value;
}

/** Fails the test for a handler's crash, unless the test reads the key of the result that tells of it. */
function watchVerdict(result: Record<string, unknown>, key: string, crash: string): void {
  const failure = new Error(`the handler crashed; if it should, check the result's ${key}\n${crash}`);
  const verdict = result[key];
  unnoticedCrashes.add(failure);
  Object.defineProperty(result, key, {
    get(): unknown {
      unnoticedCrashes.delete(failure);
      return verdict;
    },
  });
}

/** Returns undefined for a value that JSON cannot hold, or that is too long for a report. */
function toJson(value: unknown): string | undefined {
  try {
    const json: string | undefined = JSON.stringify(value);
    return json && json.length <= longestText ? json : undefined;
  } catch {
    return undefined;
  }
}

function describeFailure(thrown: unknown): Failure {
  if (!(thrown instanceof Error)) return { message: `the test threw ${toJson(thrown) ?? `a value of the type ${typeof thrown}`}`, stack: "" };
  // node:assert and Chai both put the compared values on the error.
  const { expected, actual } = thrown as Error & { expected?: unknown; actual?: unknown };
  return { message: String(thrown).slice(0, longestText), stack: __neuralis.framesOf(thrown), causes: describeCauses(thrown, __neuralis.framesOf), expected: toJson(expected), actual: toJson(actual) };
}

async function runTest({ hooks, run }: DeclaredTest, fail: (thrown: unknown) => void): Promise<void> {
  const body = async (): Promise<void> => {
    for (const before of hooks.flatMap(({ beforeEach }) => beforeEach)) await before();
    await run();
  };
  for (const work of [body, ...hooks.flatMap(({ afterEach }) => afterEach).reverse()]) {
    try {
      await work();
    } catch (thrown) {
      fail(thrown);
    }
  }
  // An assertion in a timer that nobody awaits must not pass in silence.
  await __neuralis.runOutTimers(mostLateTimers);
}

export async function handleTool(): Promise<number> {
  const order = readCall<Order>();
  endDeclarations();
  if (order.index === undefined) {
    writeAnswer(JSON.stringify(tests.map(({ names, scenario, session, stack, skip }) => ({ name: names.join(" > "), scenario, session, stack, skip }))));
    return 0;
  }
  session = order.session;
  const declared = tests[order.index];
  const failures: Failure[] = [];
  const fail = (thrown: unknown): void => void failures.push(describeFailure(thrown));
  try {
    await __neuralis.withinCall(() => runTest(declared, fail));
  } catch (thrown) {
    fail(thrown);
  }
  // After a throw, an assertion may be unfinished through no fault of its own.
  if (failures.length === 0) [...unfinishedAssertions].slice(0, mostUnfinished).forEach(fail);
  for (const crash of unnoticedCrashes) fail(crash);
  writeAnswer(JSON.stringify(failures));
  return 0;
}

// Every module has both exports.
export { handleTool as handleRoute };
