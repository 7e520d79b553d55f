// Makes a module of our compiler a stand-in for one of extism-js 1.7, as its source describes it: without our hooks and
// the globals that it lacks, and with its limits on those that it has.
{
  const lacking = "setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate AbortController AbortSignal Request CustomEvent";
  for (const name of lacking.split(" ")) delete globalThis[name];
  for (const name of ["fetch", "Headers", "Response"]) globalThis[name] = null;
  globalThis.queueMicrotask = (callback) => void callback();

  const { request } = Http;
  globalThis.Http = { request: (head, body) => request(head, typeof body === "string" ? body : undefined) };

  const { decode } = TextDecoder.prototype;
  TextDecoder.prototype.decode = function (input, options) {
    if (options?.stream) throw new Error("the stand-in cannot decode a stream");
    return decode.call(this, input);
  };
}
