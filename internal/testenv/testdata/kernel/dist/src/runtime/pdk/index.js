// The stand-in's guest PDK. Every message is a JSON array, and an answer is ["done", value] or ["threw", text].
function ask(...request) {
  const reply = Host.getFunctions().standin_ask(Memory.fromString(JSON.stringify(request)).offset);
  return JSON.parse(Memory.find(reply).readString());
}

export function dispatcher(init, tools, routes) {
  let session;
  let state;
  const ctx = {
    data: { read: (path) => ask("read", path), write: (path, text) => ask("write", path, text), list: (path) => ask("list", path) },
    log: (message) => ask("log", message),
    get context() {
      return ask("context");
    },
    get session() {
      return session;
    },
  };
  // It returns no promise, since extism-js ignores one and only runs the pending jobs.
  const serve = (handle) => () => {
    const [caller, ...call] = JSON.parse(Host.inputString());
    session = caller;
    state ??= Promise.resolve(init(ctx));
    state
      .then((ready) => handle(ready, ...call))
      .then((value) => ["done", value], (error) => ["threw", String(error)])
      .then((answer) => Host.outputString(JSON.stringify(answer)));
    return 0;
  };
  return {
    handleTool: serve((_state, name, args) => tools[name](args, ctx)),
    handleRoute: serve((ready, pattern, method, query, body) => routes.find((route) => route.pattern === pattern)[method]({ query, body, session }, ready)),
  };
}
