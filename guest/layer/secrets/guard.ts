// Keeps the values that were handed out from leaving in a result, an error, a log or ctx.data. A host masks nothing itself.

import { loggable } from "../../pdk/loggable.ts";
import type { LogFunction, PdkContext, PdkData, PdkSession, RouteResponse, ToolResult } from "../../pdk/types.d.ts";
import { filterConsole } from "../../web/console/console.ts";
import { describeThrown } from "../../web/thrown.ts";
import type { CallGuard, Shared } from "../shared.d.ts";
import { find, holdsSecrets, scrub, scrubJson } from "./scrub.ts";

declare const __neuralis: Shared;

filterConsole(scrub);

let currentSession: () => PdkSession;
let initContext: PdkContext | undefined;
const guardedContexts = new WeakMap<PdkContext, PdkContext>();
const hostsData = new WeakMap<PdkData, PdkData>();

/** The ctx that init was given. A route has no other. */
export const contextOfInit = (): PdkContext | undefined => initContext;

/** Sealed text must be written even if a short value occurs in it by chance. */
export const unguarded = (data: PdkData): PdkData => hostsData.get(data) ?? data;

function withMembers<Base extends object>(base: Base, members: Partial<Base>): Base {
  return Object.create(Object.getPrototypeOf(base), { ...Object.getOwnPropertyDescriptors(base), ...Object.getOwnPropertyDescriptors(members) }) as Base;
}

function guardData(data: PdkData): PdkData {
  const guarded = withMembers(data, {
    write(path, content) {
      const [match] = [...find(String(path)), ...find(String(content))];
      if (match) throw new Error(`ctx.data.write was given the secret ${match.name}, and a host indexes all of ctx.data; leave the value out`);
      return data.write(path, content);
    },
  });
  hostsData.set(guarded, data);
  return guarded;
}

function guardLog(log: PdkContext["log"]): PdkContext["log"] {
  const scrubbed = (write: LogFunction): LogFunction => (...parts) =>
    write(...(holdsSecrets() ? (parts.map((part) => scrubJson(loggable(part))) as typeof parts) : parts));
  const at = (level: "debug" | "info" | "warn" | "error"): LogFunction => scrubbed((...parts) => log[level](...parts));
  return Object.assign(scrubbed(log), { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") });
}

function guardContext(ctx: PdkContext): PdkContext {
  const guarded = guardedContexts.get(ctx) ?? withMembers(ctx, {
    data: guardData(ctx.data),
    log: guardLog(ctx.log),
    // The ctx that a host gives to init may name the first caller for good, and secret() must never read another project's value.
    get session() {
      return currentSession();
    },
  });
  guardedContexts.set(ctx, guarded);
  return guarded;
}

/** Only the text is kept: an API client's error may hold the whole request in its other members. */
function scrubThrown(thrown: unknown): unknown {
  if (!holdsSecrets()) return thrown;
  if (!(thrown instanceof Error)) return new Error(scrub(describeThrown(thrown).message));
  const scrubbed = Object.assign(new Error(scrub(String(thrown.message))), { name: scrub(String(thrown.name)), stack: scrub(String(thrown.stack ?? "")) });
  __neuralis.keepCauses?.(scrubbed, thrown, scrub);
  return scrubbed;
}

/** Leaves the object's own keys alone, which a host reads. */
function scrubMembers<Shape extends object>(shape: Shape, kept: string): Shape {
  return Object.fromEntries(Object.entries(shape).map(([key, member]) => [key, key === kept ? member : scrubJson(member)])) as Shape;
}

function scrubToolResult(result: ToolResult): ToolResult {
  const content = result.content.map((part) => (typeof part === "object" && part ? scrubMembers(part, "type") : (scrubJson(part) as typeof part)));
  return { ...scrubMembers(result, "content"), content };
}

async function guarded<Result>(work: () => Promise<Result>, scrubResult: (result: Result) => Result): Promise<Result> {
  try {
    const result = await work();
    return holdsSecrets() ? scrubResult(result) : result;
  } catch (thrown) {
    throw scrubThrown(thrown);
  }
}

export const guard: CallGuard = {
  init(work, ctx) {
    currentSession = () => ctx.session;
    initContext = ctx;
    return guarded(() => work(guardContext(ctx)), (state) => state);
  },
  tool(work, ctx) {
    currentSession = () => ctx.session;
    return guarded(() => work(guardContext(ctx)), scrubToolResult);
  },
  route(work, session) {
    currentSession = () => ({ ...session });
    return guarded(work, (response: RouteResponse) => scrubMembers(response, "status"));
  },
};
