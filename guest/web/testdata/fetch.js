import { check, checkAsync, checkMany, pick, several } from "./harness.js";

const headersOf = (init) => [...new Headers(init)];

function editHeaders(steps) {
  const headers = new Headers();
  const answers = steps.map(([method, ...args]) => headers[method](...args));
  return [answers, [...headers], [...headers.keys()], [...headers.values()], headers.getSetCookie()];
}

for (const init of [undefined, null, "a", { B: 1, a: " x\t\n" }, [["a", "1"], ["A", "2"]], [["a"]], { "a b": "" }, { "": "" }, { a: "x\ny" }, { a: "é" }, { a: "語" }]) {
  check(headersOf, init);
}
const step = () => [pick(["append", "append", "set", "get", "has", "delete"]), pick(["a", "A", "b", "Set-Cookie"]), pick(["1", "", " 2, 3 "])];
checkMany(100, editHeaders, () => [several(8, step)]);

async function describe(message) {
  const fields = ["url", "method", "status", "statusText", "ok", "type", "redirected", "bodyUsed"].map((field) => message[field]);
  return [fields, [...message.headers], await message.clone().arrayBuffer(), await message.text(), message.bodyUsed];
}

const response = (...args) => describe(new Response(...args));
const request = (...args) => describe(new Request(...args));

async function send(path, init) {
  const answer = await fetch(SERVER + path, init);
  return [answer.status, answer.ok, answer.url.slice(SERVER.length), await answer.arrayBuffer()];
}

export async function finish() {
  const bodies = [undefined, null, "", "\ufeffé\ud83d", 5, Uint8Array.of(0, 195, 169, 7).subarray(1), new ArrayBuffer(1), new URLSearchParams("a=b c")];
  for (const body of bodies) {
    await checkAsync(response, body);
    await checkAsync(request, "https://example.com/a b#c", { method: "post", body });
    await checkAsync(send, "/echo?q=é#hidden", { method: "PUT", body, headers: { "X-Note": "hello" } });
  }
  for (const status of [199, 200, 204, 299, 404, 599, 600]) await checkAsync(response, "a", { status, statusText: "Why", headers: { "Content-Type": "a/b" } });
  for (const init of [undefined, { body: "a" }, { method: "TRACE" }, { method: "a b" }, { method: "REPORT" }]) await checkAsync(request, "http://a", init);
  for (const url of ["/relative", "http://user:pw@a/"]) await checkAsync(request, url);
  for (const path of ["/echo", "/missing", "/empty"]) await checkAsync(send, path);
  await checkAsync(() => send("/echo", { signal: AbortSignal.abort() }));
  await checkAsync(() => fetch("ftp://127.0.0.1/"));
  await checkAsync(async () => (await fetch(new Request(new URL("/echo", SERVER), { method: "POST", body: "a" }))).text());
  await checkAsync(() => describe(Response.json({ a: 1 }, { status: 201 })));
  await checkAsync(() => describe(Response.redirect("http://a", 307)));
  await checkAsync(() => describe(Response.error()));
  await checkAsync(() => Response.json(undefined));
  await checkAsync(() => new Response('{"a":[1]}').json());
  await checkAsync(() => new Response("{").json());
  for (const again of ["text", "clone"]) {
    await checkAsync(async function readTwice() {
      const once = new Response("a");
      await once.text();
      return once[again]();
    });
  }
}
