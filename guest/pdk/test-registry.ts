// The tests that a file declares while it loads.
import { type Declare, forEachRow } from "./test-each.ts";
import type { PdkSession } from "./types.d.ts";

export interface TestSession extends Partial<PdkSession> {
  features?: string[];
}

export interface TestOptions {
  scenario?: string;
  session?: TestSession;
}

export type Work = () => unknown;

/** A file, or one `describe` in it. */
interface Group extends TestOptions {
  names: string[];
  skip?: boolean;
  /** This group and those around it, outermost first. */
  hooks: Array<Record<"beforeEach" | "afterEach", Work[]>>;
}

export interface DeclaredTest extends Group {
  run: Work;
  /** Where it was declared. */
  stack: string;
}

export const tests: DeclaredTest[] = [];
let group: Group | undefined = { names: [], hooks: [{ beforeEach: [], afterEach: [] }] };

/** Refuses any further declaration, which nothing would run. */
export function endDeclarations(): void {
  group = undefined;
}

function currentGroup(caller: string): Group {
  if (!group) throw new Error(`${caller} cannot be called while a test runs; call it at the top level or within describe`);
  return group;
}

const isText = (value: unknown): boolean => typeof value === "string";

function checkKeys(value: object, name: string, known: string[]): void {
  if (typeof value !== "object" || value === null) throw new TypeError(`${name} must be an object`);
  const unknown = Object.keys(value).find((key) => !known.includes(key));
  if (unknown !== undefined) throw new TypeError(`${JSON.stringify(unknown)} is not a key of ${name}; use ${known.join(", ")}`);
}

export function checkSession(session: TestSession = {}): TestSession {
  checkKeys(session, "a session", ["userId", "projectId", "agentId", "features"]);
  const { userId = "", projectId = "", agentId = "", features = [] } = session;
  if (!Array.isArray(features) || ![userId, projectId, agentId, ...features].every(isText)) {
    throw new TypeError("a session's ids must be strings, and its features a list of strings");
  }
  return session;
}

/** Reads the arguments of `test` or `describe`, and returns a group within the current one. */
function nested(caller: string, name: string, rest: unknown[]): [Group, Work] {
  const outer = currentGroup(caller);
  const [options, run] = (rest.length === 1 ? [{}, rest[0]] : rest) as [TestOptions, Work];
  if (!isText(name) || typeof run !== "function" || rest.length > 2) throw new TypeError(`${caller} takes a name, any options, and then a function`);
  if (Object.prototype.toString.call(run).endsWith("GeneratorFunction]")) throw new TypeError(`${caller} would never run a generator; use an async function`);
  checkKeys(options, `the options of ${caller}`, ["scenario", "session"]);
  const { scenario = outer.scenario } = options;
  if (scenario !== undefined && !isText(scenario)) throw new TypeError("scenario must be the name of one in testing.json");
  const session = { ...outer.session, ...checkSession(options.session) };
  return [{ names: [...outer.names, name], hooks: outer.hooks, skip: outer.skip, scenario, session }, run];
}

function addTest(skip: boolean, name: string, rest: unknown[]): void {
  const [own, run] = nested("test", name, rest);
  tests.push({ ...own, skip: skip || own.skip, run, stack: new Error().stack ?? "" });
}

function addGroup(skip: boolean, name: string, rest: unknown[]): void {
  const [own, declare] = nested("describe", name, rest);
  const outer = group;
  group = { ...own, skip: skip || own.skip, hooks: [...own.hooks, { beforeEach: [], afterEach: [] }] };
  try {
    if (declare() instanceof Promise) throw new TypeError("the function of describe cannot be async; await in beforeEach or in a test");
  } finally {
    group = outer;
  }
}

/** Makes `test` or `describe`, with its `skip` and `each`. */
function declarer(caller: string, add: typeof addTest): Declare {
  const variant = (skip: boolean): Declare => {
    const declare: Declare = (name, ...rest) => add(skip, name, rest);
    return Object.assign(declare, { each: (rows: unknown[]) => forEachRow(declare, rows) });
  };
  // Authors bring this from other runners, and the engine would only say "not a function".
  const only = (): never => {
    throw new TypeError(`neuralis:test has no ${caller}.only; select tests with --run`);
  };
  return Object.assign(variant(false), { skip: variant(true), only: Object.assign(only, { each: only }) });
}

export const test = Object.assign(declarer("test", addTest), { todo: (name: string): void => addTest(true, name, [(): void => {}]) });
export const describe = declarer("describe", addGroup);

function addHook(kind: "beforeEach" | "afterEach", run: Work): void {
  if (typeof run !== "function") throw new TypeError(`${kind} takes a function`);
  currentGroup(kind).hooks.at(-1)?.[kind].push(run);
}

export const beforeEach = (run: Work): void => addHook("beforeEach", run);
export const afterEach = (run: Work): void => addHook("afterEach", run);
