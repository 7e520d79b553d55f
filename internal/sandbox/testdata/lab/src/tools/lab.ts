import { state } from "../lifecycle.ts"; import { stuck } from "../stuck.ts";

const hoard = [];
const depth = (n) => depth(n + 1) + 1;

const experiments = { ...stuck,
  throws() {
    throw new Error("boom");
  },
  async late() {
    await 0;
    throw new TypeError("late");
  },
  rejects: () => Promise.reject(null),
  hangs: () => new Promise(() => {}),
  sleeps: () => new Promise((resolve) => setTimeout(resolve, 1e9)),
  recurses: () => depth(0),
  loops() {
    for (;;) {}
  },
  backtracks: () => /^(a+)+$/.test("a".repeat(60) + "b"),
  hoards(size) {
    for (;;) hoard.push(size ? new ArrayBuffer(size) : { next: [hoard.length] });
  },
  deepens: (levels) => Array.from({ length: levels }).reduce((inner) => [inner], []),
  logs() {
    const cyclic = {};
    cyclic.self = cyclic;
    console.log(1, null, 2n, cyclic);
    console.log();
    console.error(new Error("shown"));
    state.ctx.log.warn("two\nlines \x1b[2J", { n: 1 });
  },
  echo: (value) => value,
  length: (value) => value.length,
  repeat: (times) => "x".repeat(times),
  who: (value) => [value, state.ctx.session.userId, state.ctx.context.trust],
  counts: () => [state.inits, state.calls],
  chance: () => [Date.now(), Math.random()],
  inert: () => [state.ctx.config, state.ctx.emitEvent("done", {})],
  read(path) {
    const file = state.ctx.data.read(path);
    return file.ok ? file.content.length : file;
  },
  write: (path) => state.ctx.data.write(path, "written"),
  call: (request) => state.ctx.callRoute(...request),
  readFile: (uri) => state.ctx.fs.read(uri),
  request(request) {
    try {
      const { status, body } = Http.request(request, request.body);
      return [status, body];
    } catch {
      return "caught";
    }
  },
  fetch: ([url, redirect]) => fetch(url, { redirect }).then(({ status }) => status, () => "caught"),
};

export default async function (args) {
  state.calls++;
  if (args.do === "flags") return { content: [], isError: args.with };
  const value = await experiments[args.do](args.with);
  if (args.do === "deepens") return { content: [], structuredContent: value };
  return { content: [{ type: "text", text: JSON.stringify(value ?? null) }] };
}
