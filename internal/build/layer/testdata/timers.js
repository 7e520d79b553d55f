import { checkAsync } from "../../../../guest/web/testdata/harness.js";

const sleep = (delay, value) => new Promise((done) => setTimeout(done, delay, value));
const record = (start) => new Promise((done) => { const seen = []; start((item) => seen.push(item), () => done(seen)); });

// No answer depends on how fast the machine is: Node orders only timers of one delay, or those far apart, for certain.
const cases = {
  jobsGoFirst: () => record((see, end) => {
    setTimeout(() => { see("a"); Promise.resolve().then(() => see("job of a")); queueMicrotask(() => see("task of a")); see("end of a"); }, 1);
    setTimeout(() => { see("b"); end(); }, 1);
    (async () => { for (let i = 0; i < 100; i++) await null; see("long chain"); })();
  }),
  earlierFirst: () => record((see, end) => { setTimeout(() => { see("late"); end(); }, 250); setTimeout(see, 1, "soon"); }),
  immediateBeforeTimeout: () => record((see, end) => setTimeout(() => { setTimeout(() => { see("timeout"); end(); }); setImmediate(see, "immediate"); })),
  manyInOrder: async () => (await record((see, end) => { for (let i = 0; i < 40; i++) setTimeout(see, 2, i); setTimeout(end, 2); })).join(),
  clearing: () => record((see, end) => {
    clearTimeout(setTimeout(see, 1, "by handle"));
    clearTimeout(+setTimeout(see, 1, "by number"));
    clearInterval(setInterval(see, 1, "interval"));
    clearImmediate(setImmediate(see, "immediate"));
    clearTimeout(undefined), clearTimeout(null), clearTimeout({});
    setTimeout(() => clearTimeout(second), 1);
    const second = setTimeout(see, 1, "by another timer");
    setTimeout(end, 1);
  }),
  interval: () => record((see, end) => { let n = 0; const timer = setInterval((a, b) => { see(a + b + n); if (++n === 3) clearInterval(timer), setTimeout(end, 5); }, 1, "a", "b"); }),
  refreshing: () => record((see, end) => { let n = 0; const timer = setTimeout(() => (see(n), n++ ? end() : timer.refresh()), 1); }),
  handle() { const timer = setTimeout(() => {}, 1); return [timer.hasRef(), timer.unref() === timer, timer.hasRef()]; },
  oddDelays: () => Promise.all([-1, NaN, "2", 2 ** 31, Infinity, undefined, 1.5].map((delay) => sleep(delay, `${delay}`))),
  notAFunction: () => setTimeout("code"),
  async waits() { const start = Date.now(); await sleep(45); return Date.now() - start >= 40; },
  async abortTimeout() { const signal = AbortSignal.any([AbortSignal.timeout(1)]); const before = signal.aborted; await sleep(60); return [before, signal.reason.name]; },
  negativeAbortTimeout: () => AbortSignal.timeout(-1),
  channel: () => record((see, end) => {
    const { port1, port2 } = new MessageChannel();
    const sent = { list: [1] };
    port1.postMessage(sent), port1.postMessage("last"), sent.list.push(2);
    port2.onmessage = (event) => { see([event.data, event instanceof MessageEvent]); if (event.data === "last") port2.postMessage("reply"); };
    port1.addEventListener("message", ({ data }) => { see(data); port1.close(); end(); });
    Promise.resolve().then(() => see("job"));
  }),
};

export async function finish() {
  for (const action of Object.values(cases)) await checkAsync(action);
}
