package layer

import (
	"strings"

	"neuralis/internal/pinned"
)

// webFeatures are the web's globals that one compiler or both lack.
var webFeatures = []Feature{
	{Name: "Date", File: "date.ts", Uses: []string{"Date"}},
	{Name: "queueMicrotask", File: "microtask.ts", Globals: []string{"queueMicrotask"}},
	{
		Name: "timers", File: "timers.ts", Uses: []string{"AbortSignal.timeout"},
		Globals: strings.Fields("setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate"),
	},
	{Name: "MessageChannel", File: "events/message-channel.ts", Globals: strings.Fields("MessageChannel MessagePort MessageEvent"), Needs: []string{"timers"}},
	{Name: "abort", File: "events/abort.ts", Globals: strings.Fields("AbortController AbortSignal")},
	{Name: "fetch", File: "fetch/fetch.ts", Globals: strings.Fields("fetch Headers Request Response")},
	{Name: "streaming decoder", File: "streaming-decoder.ts", Uses: []string{"TextDecoder.decode"}},
	{Name: "Blob", File: "fetch/blob.ts", Globals: strings.Fields("Blob File"), Uses: ofBody("blob")},
	{Name: "FormData", File: "fetch/form-data.ts", Globals: []string{"FormData"}, Uses: ofBody("formData")},
	{
		Name: "streams", File: "streams.ts", Uses: append(ofBody("tee"), "Blob.tee", ".pipeTo", ".pipeThrough"),
		Globals: strings.Fields(`ReadableStream ReadableStreamDefaultReader ReadableStreamBYOBReader ReadableStreamBYOBRequest
			ReadableStreamDefaultController ReadableByteStreamController WritableStream WritableStreamDefaultWriter
			WritableStreamDefaultController TransformStream TransformStreamDefaultController
			ByteLengthQueuingStrategy CountQueuingStrategy TextDecoderStream TextEncoderStream`),
		Needs: []string{"queueMicrotask", "abort", "streaming decoder"}, Packages: []pinned.Package{pinned.Streams}, Types: "streams.d.ts",
	},
	{Name: "URLPattern", File: "url-pattern.ts", Globals: []string{"URLPattern"}, Packages: []pinned.Package{pinned.URLPattern}, Types: "url-pattern.d.ts"},
	{Name: "WebSocket", File: "web-socket.ts", Globals: []string{"WebSocket"}},
}

// ofBody gives the uses of a member of a request's or a response's body.
func ofBody(member string) []string {
	return []string{"fetch." + member, "Request." + member, "Response." + member}
}

// replacedFiles are the files of guest/web that rely on our engine. The layer has its own at the same path.
var replacedFiles = []string{"web/events/platform.ts", "web/fetch/platform.ts", "web/fetch/utf8.ts"}
