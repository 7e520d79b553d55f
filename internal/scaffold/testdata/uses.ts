// tsc fails if a line after @ts-expect-error has no error.
import type { PdkContext } from "@neuralis/package-system/pdk-guest";

declare function call(args: ToolArgs["all-kinds"]): void;

call({ count: 1, mode: { a: [1] }, 'page "size"': null, pair: ["a"], labels: { a: "b" }, open: { id: 1, more: "a" }, either: [7] });
call({ count: 1, both: { a: "a", b: 1 }, tree: { name: "a", children: [{ name: "b" }] }, nested: [1, [2]], again: { count: 2 } });
// @ts-expect-error
call({});
// @ts-expect-error
call({ count: "1" });
// @ts-expect-error
call({ count: 1, cuont: 1 });
// @ts-expect-error
call({ count: 1, mode: "slow" });
// @ts-expect-error
call({ count: 1, pair: ["a", 1, 2] });
// @ts-expect-error
call({ count: 1, labels: { a: 1 } });
// @ts-expect-error
call({ count: 1, either: [8] });
// @ts-expect-error
call({ count: 1, both: { b: 1 } });
// @ts-expect-error
call({ count: 1, tree: { name: "a", children: [{}] } });
// @ts-expect-error
call({ count: 1, nested: [["a"]] });
// @ts-expect-error
call({ count: 1, banned: 1 });

export async function useRuntimeLayer(response: Response): Promise<unknown[]> {
  await new Promise((resolve) => setTimeout(resolve, 1));
  await new Promise<void>((resolve) => setTimeout(resolve, 1));
  const timer: ReturnType<typeof setInterval> = setInterval((text) => text.trim(), 1, "a");
  clearInterval(timer.unref());
  const form: FormData = new FormData();
  form.append("a", new File([await response.blob()], "a.txt"));
  const request: Request = new Request("https://example.com", { method: "POST", body: form, signal: AbortSignal.timeout(1) });
  const text: ReadableStream<string> = response.body!.pipeThrough(new TextDecoderStream());
  for await (const chunk of text) chunk.trim();
  const { value } = await new Blob([]).stream().getReader().read();
  new MessageChannel().port1.onmessage = (event: MessageEvent) => queueMicrotask(() => event.data);
  // @ts-expect-error
  setTimeout("code");
  // @ts-expect-error
  form.get("a").trim();
  // @ts-expect-error
  response.body!.getReeder();
  return [value?.byteLength, new Response(request.body), new URLPattern({ pathname: "/:id" }).exec(request.url)?.pathname.groups.id];
}

export async function useGlobals(ctx: PdkContext, signed: ToolArgs["demo_sign"]): Promise<string[]> {
  const url: URL = new URL("https://example.com");
  const event: CustomEvent<number> = new CustomEvent("a", { detail: 1 });
  const response: Response = await fetch(url, { headers: { a: "b" }, signal: new AbortController().signal });
  console.log(event.detail?.toFixed(), performance.now(), structuredClone(signed).message, new DOMException("a").name);
  // @ts-expect-error
  signed.message.toFixed();
  // @ts-expect-error
  ctx.data.read("a").content;
  // @ts-expect-error
  url.hots;
  // @ts-expect-error
  Http.request("https://example.com");
  // @ts-expect-error
  document.title;
  return [await response.text(), Http.request({ url: url.href }).body, crypto.randomUUID(), btoa("a"), Buffer.from(new TextEncoder().encode("a")).toString("hex")];
}
