// The names of types that ordinary code uses with the globals.
export async function send(input: RequestInfo | URL, init: RequestInit = {}, body?: BodyInit | null): Promise<Response> {
  const extra: HeadersInit[] = [{ accept: "a" }, [["a", "b"]], new Headers(init.headers)];
  const answer: ResponseInit = { status: 201, headers: extra[0] };
  return new Response(await (await fetch(input, { ...init, body, headers: extra[1] })).text(), answer);
}

const bytes: BufferSource = new Uint8Array(1);
const parts: BlobPart[] = ["a", bytes];
const entry: FormDataEntryValue | null = new FormData().get("a");
const listener: EventListener = (event) => event.type;
new EventTarget().addEventListener("a", listener, { once: true } satisfies AddEventListenerOptions);
new TextDecoder("utf-8", { fatal: true } satisfies TextDecoderOptions).decode(bytes, { stream: true } satisfies TextDecodeOptions);
const timer: NodeJS.Timeout = setTimeout(() => {}, 1);
export const used = [
  entry, timer, new Blob(parts, { type: "a/b" } satisfies BlobPropertyBag), new File(parts, "a", { lastModified: 1 } satisfies FilePropertyBag),
  new CustomEvent("a", { detail: 1 } satisfies CustomEventInit<number>), Buffer.from("a", "hex" as BufferEncoding),
];

// An alias that does not resolve would be `any`, and let these pass.
// @ts-expect-error: the wrong type
export const a: RequestInit = { method: 1 };
// @ts-expect-error: the wrong type
export const b: HeadersInit = 1;
// @ts-expect-error: the wrong type
export const c: BodyInit = { a: 1 };
// @ts-expect-error: the wrong type
export const d: ResponseInit = { status: "200" };
// @ts-expect-error: the wrong type
export const e: (AddEventListenerOptions | BlobPropertyBag | EventInit | StructuredSerializeOptions | TextDecodeOptions | TextDecoderOptions)[] = [1];
