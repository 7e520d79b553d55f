import { checkAsync } from "../../../../guest/web/testdata/harness.js";
import * as bodies from "./bodies.js";

async function chunksOf(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return chunks;
}

const cases = {
  bodyIsAStream: () => [new Response("a").body instanceof ReadableStream, new Blob().stream() instanceof ReadableStream, ReadableStream.name],
  decode: () => chunksOf(ReadableStream.from([Uint8Array.of(97, 0xc3), Uint8Array.of(0xa9), Uint8Array.of(0xe8)]).pipeThrough(new TextDecoderStream())),
  encode: () => chunksOf(ReadableStream.from(["a\ud83d", "\ude00", "", "\ud83d"]).pipeThrough(new TextEncoderStream())),
  async pipe() {
    const written = [];
    const upper = new TransformStream({ transform: (text, controller) => controller.enqueue(text.toUpperCase()) });
    await new Response("ab").body.pipeThrough(new TextDecoderStream()).pipeThrough(upper).pipeTo(new WritableStream({ write: (text) => void written.push(text) }));
    return written;
  },
  async slowBody() {
    const response = new Response(new ReadableStream({ start: (controller) => void setTimeout(() => (controller.enqueue(Uint8Array.of(97)), controller.close()), 2) }));
    return [await response.clone().text(), response.bodyUsed, await response.text(), response.bodyUsed];
  },
  send: async () => (await fetch(SERVER, { method: "POST", body: ReadableStream.from([Uint8Array.of(97)]), duplex: "half" })).text(),
  failingBody: () => new Response(new ReadableStream({ pull: (controller) => controller.error(new RangeError()) })).text(),
  notBytes: () => new Response(ReadableStream.from([5])).text(),
  ownBuffer: async () => (await new Response("abc").body.getReader({ mode: "byob" }).read(new Uint8Array(2))).value.slice(),
};

export async function finish() {
  await bodies.finish();
  for (const action of Object.values(cases)) await checkAsync(action);
}
