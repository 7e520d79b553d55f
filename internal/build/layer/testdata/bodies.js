// This program names no class of streams, so it gets the small stand-in for one. streams.js runs it with the real ones.
import { checkAsync } from "../../../../guest/web/testdata/harness.js";

const echo = async (body, init) => (await fetch(SERVER, { method: "POST", body, ...init })).text();
const describe = async (value) => (typeof value === "string" ? value : [`${value}`, value.name, value.type, value.size, await value.arrayBuffer()]);
const entriesOf = (form) => Promise.all([...form].map(async ([name, value]) => [name, await describe(value)]));
const parse = async (type, body) => entriesOf(await new Response(body, { headers: { "content-type": type } }).formData());

function sampleForm(content) {
  const form = new FormData();
  form.append('a "b"\n', "é\nx"), form.append("n", 5), form.append("blob", new Blob([content]));
  form.append("file", new File(["--\r\n"], "語\r\n.txt", { type: "Text/Plain" })), form.append("named", new Blob([]), "n.bin");
  return form;
}

const cases = {
  async reader() {
    const response = new Response("abc");
    const reader = response.body.getReader();
    return [response.body === response.body, response.body.locked, response.bodyUsed, (await reader.read()).value, (await reader.read()).done, response.bodyUsed];
  },
  async iterate() { const chunks = []; for await (const chunk of (await fetch(SERVER, { method: "PUT", body: "a" })).body) chunks.push(...chunk); return chunks; },
  async lookingDoesNotRead() { const response = new Response("a"); return [Boolean(response.body), response.bodyUsed, await response.clone().text(), await response.text()]; },
  async emptyBodies() { return [new Response().body, (await fetch(SERVER, { method: "HEAD" })).body, (await new Response("").body.getReader().read()).done]; },
  async cancel() { const response = new Response("a"); await response.body.cancel(); return response.bodyUsed; },
  async textWhileLocked() { const response = new Response("a"); response.body.getReader(); return response.text(); },
  async streamAfterText() { const response = new Response("a"); await response.text(); return response.body.getReader(); },
  passOn: () => new Response(new Response("a").body).text(),
  sendGenerator: () => echo((async function* () { yield Uint8Array.of(97); yield Uint8Array.of(98); })(), { duplex: "half" }),
  sendBlob: () => echo(new Blob(["é"], { type: "a/b" })),
  sendForm: async () => (await echo(sampleForm("é"))).replace(/-+formdata-[\w-]*\w/g, "BOUNDARY"),
  blobParts: () => describe(new Blob(["é", Uint8Array.of(1, 2, 3).subarray(1), new ArrayBuffer(1), new Blob(["b"]), 7], { type: "A/B" })),
  blobSlices: () => Promise.all([[], [1], [-2], [1, -1, "x/y"], [3, 1], [0, 99]].map((range) => describe(new Blob(["abcd"], { type: "a/b" }).slice(...range)))),
  blobOfText: () => new Blob("a"),
  async blobIsACopy() { const bytes = Uint8Array.of(1); const blob = new Blob([bytes]); bytes[0] = 2; (await new Response(blob).bytes())[0] = 3; return blob.bytes(); },
  blobStream: () => new Response(new Blob(["a", "b"]).stream()).text(),
  responseBlob: async () => describe(await new Response("a").blob()),
  file() { const file = new File([], "a", { lastModified: 5 }); return [file instanceof Blob, file.lastModified, File.name, Blob.name, Request.name]; },
  editForm() {
    const form = new FormData();
    for (const name of "abac") form.append(name, name);
    form.set("a", "x"), form.set("d", ""), form.delete("b");
    return [[...form], [...form.keys()], [...form.values()], form.get("z"), form.getAll("a"), form.has("d"), `${form}`];
  },
  nameOfText: () => new FormData().append("a", "b", "c"),
  roundTrip: async () => entriesOf(await new Response(sampleForm(Uint8Array.of(0, 255, 13, 10))).formData()),
  urlEncoded: () => parse("application/x-www-form-urlencoded", "a=1+2&a=%C3%A9"),
  quotedBoundary: () => parse('multipart/form-data; boundary="x"', '--x\r\ncontent-disposition: form-data; name="a;b"\r\n\r\n1\r\n--x--\r\n'),
  cutShort: () => parse("multipart/form-data; boundary=x", '--x\r\ncontent-disposition: form-data; name="a"\r\n\r\n1'),
  cloned: () => structuredClone({ file: new File(["a"], "a.txt") }).file.text(),
  notAForm: () => parse("text/plain", "a"),
  decodeInChunks() { const decoder = new TextDecoder(); return [...new TextEncoder().encode("\ufeffaé😀\ufeff")].map((byte) => decoder.decode(Uint8Array.of(byte), { stream: true })); },
};

export async function finish() {
  for (const action of Object.values(cases)) await checkAsync(action);
}
